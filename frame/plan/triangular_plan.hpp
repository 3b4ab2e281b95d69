// Plans trmm and trsm: the order of the diagonal blocks, and whether threads split the right-hand sides.
#pragma once

#include "frame/plan/plan.hpp"

namespace pentad::detail {

/// For an X of m rows, with the triangle on its right.
plan plan_triangular(index_t m, const operand& triangle, const resources& r) noexcept;

}  // namespace pentad::detail
