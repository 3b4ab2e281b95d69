// Plans trmm and trsm: the order of the diagonal blocks, and whether threads split the right-hand sides.
#pragma once

#include "frame/plan/plan.hpp"

namespace pentad::detail {

/// For an X of m rows, with the triangle on its right.
plan plan_triangular(index_t m, const operand& triangle, const resources& r) noexcept;

/// Where the five loops cut k for a trmm with m right-hand sides, or 0 if they should not take it.
index_t packed_trmm_k_block(index_t m, const operand& triangle, const resources& r) noexcept;

/// For one thread's part of such a trmm, whose X has a unit stride. It is a single task.
plan plan_packed_trmm(const problem& p, index_t kc, const resources& r) noexcept;

}  // namespace pentad::detail
