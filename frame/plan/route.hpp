// Chooses the orientation of a product and its path.
#pragma once

#include "frame/plan/shape.hpp"

namespace pentad::detail {

/// The time on one thread, with vectors along `a` or, for dot tiles, along k.
inline index_t estimated_cycles(const shape& s, const shape::factor& a, const shape::factor& b, bool dot) {
    using namespace thresholds;
    const index_t m = capped(a.extent);
    const index_t n = capped(b.extent);
    const index_t k = capped(s.k);
    // In tenths of a vector. One vector of rows has a load for each FMA, and less than one takes two.
    const index_t vectors = std::max<index_t>(10 * ceil_div(m, s.lanes), m < s.lanes ? 20 : 12);
    // A single column waits on the FMA's latency.
    const index_t tiles = dot ? 0 : vectors * std::max<index_t>(n * s.parts, 2) * k / 20;

    // The rest is in half cycles for each vector of elements.
    index_t moves = (a.contiguous_in_c() ? plain_copy_halves : 3 * transposing_copy_halves) * m * n;
    if (dot) moves += m * n * k * s.parts;
    if (!dot && !a.contiguous() && !a.prepacked) moves += transposing_copy_halves * m * k;
    if (s.is_large(a)) moves += fetch_halves * m * k;
    if (s.is_large(b)) moves += (fetch_halves + (b.runs_along_k() ? 0 : transposing_copy_halves)) * n * k;
    return tiles + moves / (2 * s.lanes);
}

/// For every path but dot, which always streams its wide side as A.
inline bool wants_transpose(const shape& s) {
    using namespace thresholds;
    if (s.a.prepacked || s.b.prepacked) return s.b.prepacked;
    if (s.r.forced.transpose >= 0) return s.r.forced.transpose == 1;
    const bool is_thin =
        s.thin().extent <= thin_panels * s.mr && std::max(s.wide().extent, s.k) > tiny_extent;
    if (s.triangle || s.k == 0 || !s.has_direct || !is_thin)
        return !s.a.contiguous_in_c() && s.b.contiguous_in_c();
    return estimated_cycles(s, s.b, s.a, false) < estimated_cycles(s, s.a, s.b, false);
}

/// The direct tiles need one operand's k block to stay in L2 while the other passes by once.
inline bool needs_both_packed(const shape& s) {
    using namespace thresholds;
    if (s.a.extent <= direct_max_panels * s.mr && s.bytes(s.a.extent, s.kc) <= s.caches().l2) return false;
    const bool is_tall = s.is_large(s.a) && s.a.extent >= slender * s.b.extent && !s.a.prepacked;
    return s.b.extent > (is_tall ? tall_direct_max_cols : direct_max_cols) ||
           !stays_in(s.caches().l2, s.bytes(s.b.extent, s.kc));
}

/// The path of an oriented product whose sums are chains along k.
inline path chain_route(const shape& s) {
    if (!s.has_direct) return path::packed;
    // Prepacked panels that are narrower than the sums are widened as the direct tiles load them.
    if (s.a.prepacked && s.widens()) return path::direct;
    const bool can_stream = s.a.contiguous() && !s.a.prepacked && !s.triangle;
    const path forced = s.r.forced.route;
    if (forced == path::packed || forced == path::direct) return forced;
    if (forced == path::stream) return can_stream ? path::stream : path::direct;

    if (s.can_descend()) return path::direct;
    if (needs_both_packed(s)) return path::packed;
    const bool is_narrow = s.b.extent * s.parts <= thresholds::stream_max_cols;
    return can_stream && is_narrow && s.is_large(s.a) && s.a.extent > s.mr ? path::stream : path::direct;
}

}  // namespace pentad::detail
