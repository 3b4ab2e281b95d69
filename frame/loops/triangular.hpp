// trmm and trsm. The triangle is halved until it is small, and what lies between the halves is an ordinary
// planned product, so all but a sliver of a large problem runs on gemm's loops.
#pragma once

#include "frame/loops/engine.hpp"

namespace pentad::detail {

/// For a problem that multiplies something.
void execute_triangular(const problem& p, const plan& how, const resources& r, executor* threads) noexcept;

}  // namespace pentad::detail
