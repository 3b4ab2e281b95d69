// The rules that the C++ arguments of levels 1 and 2 must keep. Each throws an error that names the argument.
#pragma once

#include <pentad/vector_request.hpp>

#include "kernels/operand.hpp"

namespace pentad::detail {

/// Each vector is a column. An operand that the operation lacks is empty.
struct vector_operands {
    vector_operation op;
    operand a, x, y;
    bool alpha_is_zero;

    /// Does nothing unless the operation has a triangle.
    void take_triangle(triangle half, bool unit_diagonal);
    void check() const;
};

}  // namespace pentad::detail
