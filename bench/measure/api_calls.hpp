// Calls Pentad through its C++ interface, which takes a context where the BLAS symbols do not.
#pragma once

#include <pentad/pentad.hpp>

#include "bench/measure/shape_race.hpp"

namespace pentad::bench {

/// The operand as the product sees it, after the BLAS flag 'N', 'T' or 'C'.
template <class T>
matrix_view<const T> with_flag(const matrix_view<T>& stored, char flag) {
    if (flag == 'N') return stored;
    matrix_view<const T> seen = transposed(stored);
    seen.conjugate = flag == 'C';
    return seen;
}

/// `where` outlives the call.
timed_call bind_api(const operands& x, const context& where);

entrant api_entrant(std::string name, const context& where);

/// What Pentad would do for one call of this shape.
explanation explain_shape(const shape& call, const context& where);

}  // namespace pentad::bench
