// Which products need no plan. This is inlined into each entry point, since a call would cost as much.
#pragma once

#include <algorithm>

#include "config/config.hpp"

namespace pentad::detail {

/// Dot tiles fill their lanes when a side of C is too thin to, or both too short to repay a transposing copy.
inline bool suits_dot(const thresholds& t, index_t m, index_t n, index_t k, index_t lanes, index_t parts) {
    const index_t thin = std::min(m, n);
    const index_t wide = std::max(m, n);
    if (std::max(wide, k) <= t.tiny_extent || wide * k <= t.repays_planning) return false;
    if (thin == 1) return k >= std::max(lanes, t.dot_single_min_k);
    if (thin < lanes) return k >= t.dot_thin_min_vectors * parts * lanes;
    if (wide <= 3 * lanes) return k >= t.dot_small_min_vectors * lanes;
    return thin < 2 * lanes && k >= t.dot_narrow_min_vectors * parts * lanes;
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
                                           const thresholds& t, index_t parts) noexcept {
    if (!tuned.offers.tiny || p.c.rs != 1 || p.k > tuned.blocks.kc) return false;
    const auto below = [](index_t size) { return static_cast<std::uint64_t>(size - 1); };
    const std::uint64_t extents = below(p.m) | below(p.n) | below(p.k);
    if (extents < static_cast<std::uint64_t>(t.tiny_extent)) [[likely]]
        return true;
    const index_t lanes = tuned.by->lanes;
    if (extents >= static_cast<std::uint64_t>(t.unplanned_extent) ||
        p.m * p.n * p.k * parts > t.unplanned_fmas * lanes || suits_gemv(t, p.m, p.n, p.k))
        return false;
    const bool along_k = p.n > p.m ? p.b.rs == 1 : p.a.cs == 1 || p.m == 1;
    const bool is_contiguous_row = p.m == 1 && p.b.cs == 1 && p.c.cs == 1;  // which `tiny` transposes itself
    const bool fills_vectors_transposed =
        !is_contiguous_row && p.m < lanes && p.n > lanes && p.b.rs != 1 && p.n * p.k > t.repays_planning;
    return !(along_k && suits_dot(t, p.m, p.n, p.k, lanes, parts)) && !fills_vectors_transposed &&
           (p.a.rs == 1 || p.m == 1 || p.k <= tiny_copy_depth);
}

}  // namespace pentad::detail
