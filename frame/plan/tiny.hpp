// Which products need no plan. This is inlined into each entry point, since a call would cost as much.
#pragma once

#include <algorithm>
#include <bit>

#include "frame/plan/caches.hpp"
#include "frame/plan/narrow_vectors.hpp"
#include "frame/plan/problem.hpp"

namespace pentad::detail {

/// Dot tiles fill their lanes when a side of C is too thin to, or both too short to repay a transposing copy.
/// If both operands run along k, the dot tiles need no copy and no plan, and the other tiles do need a copy.
/// A vector counts as doing so, since its stride may not change the bits.
inline bool suits_dot(const thresholds& t, index_t m, index_t n, index_t k, index_t lanes, index_t parts,
                      bool both_along_k, bool triangle = false) {
    const index_t thin = std::min(m, n);
    const index_t wide = std::max(m, n);
    if (std::max(wide, k) <= t.tiny_extent || (triangle && k < t.dot_triangle_min_k)) return false;
    // In the other tiles, so few sums would wait for each FMA.
    const bool has_few_sums = 4 * thin < lanes || capped(thin) * capped(wide) <= 2 * lanes;
    if (both_along_k && has_few_sums && k > t.tiny_extent) return true;
    if (!both_along_k && (wide == 1 ? 8 : wide) * k <= t.repays_planning) return false;
    if (thin == 1) return k >= std::max(lanes, t.dot_single_min_k);
    if (1000 * capped(thin) > t.dot_max_fill * ((capped(thin) + lanes - 1) & -lanes)) return false;
    if (thin < lanes) return k >= t.dot_thin_min_vectors * parts * lanes;
    if (wide <= 3 * lanes) return k >= t.dot_small_min_vectors * lanes;
    // Their small tiles waste little on a diagonal or a ragged edge.
    const bool is_ragged = parts == 2 || (wide & (lanes - 1)) != 0;
    constexpr index_t streams = 32;  // with a k of so many times C, the other tiles are better at prefetching
    const bool wastes_less = both_along_k && (is_ragged || (triangle && k <= streams * capped(wide))) &&
                             wide <= (triangle ? t.dot_triangle_vectors : t.dot_ragged_vectors) * lanes;
    return (thin < 2 * lanes || wastes_less) && k >= t.dot_narrow_min_vectors * parts * lanes;
}

/// Whether a product is a matrix times a vector, and large enough for gemv's kernels to be the faster.
inline bool suits_gemv(const thresholds& t, index_t m, index_t n, index_t k) {
    const index_t wide = std::max(m, n);
    return std::min(m, n) == 1 && std::min(wide, k) > 1 && std::max(wide, k) > t.tiny_extent &&
           (std::max(wide, k) > t.repays_planning || wide * k > t.repays_planning);
}

/// Whether the method's `tiny` can take the product as it is, and planning would cost more than it could
/// gain. Only the extents and strides of `p` are read.
template <class T>
[[gnu::always_inline]] inline bool is_tiny(const product<T>& p, const tuned_method& tuned,
                                           const thresholds& t, index_t parts,
                                           bool triangle = false) noexcept {
    if (!tuned.offers.tiny || p.c.rs != 1 || p.k > tuned.blocks.kc) return false;
    const auto below = [](index_t size) { return static_cast<std::uint64_t>(size - 1); };
    const std::uint64_t extents = below(p.m) | below(p.n) | below(p.k);
    if (extents < static_cast<std::uint64_t>(t.tiny_extent)) [[likely]]
        return true;
    const index_t lanes = tuned.by->lanes;
    if (extents >= static_cast<std::uint64_t>(t.unplanned_extent) ||
        p.m * p.n * p.k * parts > t.unplanned_fmas * lanes || suits_gemv(t, p.m, p.n, p.k))
        return false;
    if (p.k > t.row_panel_k && std::min(p.m, p.n) * parts > t.stream_max_cols)
        return false;  // a plan may cut k
    const bool along_k = p.n > p.m ? p.b.rs == 1 : p.a.cs == 1 || p.m == 1;
    const bool both_along_k = (p.a.cs == 1 || p.m == 1) && (p.b.rs == 1 || p.n == 1);
    if (along_k && suits_dot(t, p.m, p.n, p.k, lanes, parts, both_along_k, triangle)) return false;
    if (tiny_turns(p, lanes)) return true;
    const bool fills_vectors_transposed =
        p.m < lanes && p.n > lanes && p.b.rs != 1 && p.n * p.k > t.repays_planning;
    const index_t copied_rows = std::min<index_t>((p.m + lanes - 1) & -lanes, tuned.by->mr);
    return !fills_vectors_transposed &&
           (p.a.rs == 1 || p.m == 1 || copied_rows * p.k <= tuned.by->mr * tiny_copy_depth);
}

/// The room on the stack for both operands of a tiny product of narrow types.
inline constexpr index_t tiny_copy_bytes = 16384;

/// The extents and the strides, turned so that a unit stride of C runs down its columns. Any type will do.
[[gnu::always_inline]] inline product<float> outline_of(const problem& p) noexcept {
    const product<float> given{
        p.m(), p.n(), p.k(), {nullptr, p.a.rs, p.a.cs}, {nullptr, p.b.rs, p.b.cs}, {nullptr, p.c.rs, p.c.cs},
        1,     0};
    return p.c.rs == 1 ? given : transposed(given);
}

/// As `is_tiny`, for a symmetric product or a rank update. The symmetric operand is copied whole, as is an A
/// whose columns are not contiguous. The copy must leave room in L1.
[[gnu::always_inline]] inline bool is_tiny_with_triangle(const problem& p, const config& tuning) noexcept {
    if (!is_among(p.op, symmetric_products | rank_updates)) return false;
    const tuned_method& tuned = tuning.kinds[p.sum.id].first();
    const product<float> outline = outline_of(p);
    const index_t copied_rows = p.c.stored == part::whole ? p.k() : outline.a.rs == 1 ? 0 : p.m();
    return tuned.offers.fold &&
           is_tiny(outline, tuned, tuning.planner, p.sum.parts, p.c.stored != part::whole) &&
           copied_rows * p.k() * p.sum.bytes <= tiny_copy_bytes / 2;
}

/// The time of a trmm or trsm on one thread.
inline index_t triangular_cycles(index_t sides, index_t order, element_type type, const config& tuning) {
    return capped(sides) * capped(order) * (capped(order) * type.parts + tuning.planner.pivot_columns) >>
           std::countr_zero(4U * tuning.sums[type.id]->lanes);
}

/// Whether its plan would be a single diagonal block on one thread.
[[gnu::always_inline]] inline bool is_one_diagonal_block(index_t sides, index_t order, element_type type,
                                                         const config& tuning) noexcept {
    const tuned_method& tuned = tuning.kinds[type.id].first();
    const thresholds& t = tuning.planner;
    return order > 0 && order <= std::min({t.triangle_block, t.thin_triangle_block, tuned.blocks.kc}) &&
           tuned.by->sums == tuning.sums[type.id] && sides > (order > small_triangle_order ? 1 : 0) &&
           triangular_cycles(sides, order, type, tuning) < 2 * t.cycles_per_thread;
}

/// As `is_tiny`, for a product of narrow types, whose operands are packed or converted first.
template <class T>
bool is_tiny_to_copy(const product<T>& p, const tuned_method& tuned, const thresholds& t) noexcept {
    const method& by = *tuned.by;
    return p.c.rs == 1 && p.k > 0 && p.k <= tuned.blocks.kc && std::max({p.m, p.n, p.k}) <= t.tiny_extent &&
           panel_bytes(by.a.format, by.mr, p.k) * ceil_div(p.m, by.mr) +
                   panel_bytes(by.b.format, by.nr, p.k) * ceil_div(p.n, by.nr) <=
               tiny_copy_bytes;
}

}  // namespace pentad::detail
