// Chooses the orientation of a product and its path.
#pragma once

#include "frame/plan/shape.hpp"

namespace pentad::detail {

/// The time on one thread, with vectors along `a` or, for dot tiles, along k.
inline index_t estimated_cycles(const shape& s, const shape::factor& a, const shape::factor& b, bool dot) {
    const thresholds& t = s.t;
    const index_t m = capped(a.extent);
    const index_t n = capped(b.extent);
    const index_t k = capped(s.k);
    // In tenths of a vector. One vector of rows has a load for each FMA, and less than one takes two.
    const index_t vectors = std::max<index_t>(10 * ceil_div(m, s.lanes), m < s.lanes ? 20 : 12);
    // With one column there are too few independent sums to hide FMA latency, so count it as two.
    const index_t tiles = dot ? 0 : vectors * std::max<index_t>(n * s.parts, 2) * k / 20;

    // The rest is in half cycles for each vector of elements.
    index_t moves = (a.contiguous_in_c() ? t.plain_copy_halves : 3 * t.transposing_copy_halves) * m * n;
    if (dot) moves += m * n * k * s.parts;
    if (!dot && !a.contiguous() && !a.prepacked) moves += t.transposing_copy_halves * m * k;
    if (s.is_large(a)) moves += t.fetch_halves * m * k;
    if (s.is_large(b)) moves += (t.fetch_halves + (b.runs_along_k() ? 0 : t.transposing_copy_halves)) * n * k;
    return tiles + moves / (2 * s.lanes);
}

/// The same for an instruction that multiplies a group of k, whose speed is not that of its vectors.
inline index_t estimated_grouped_cycles(const shape& s, bool thin) {
    const method& by = *s.tuned.by;
    const index_t m = capped(s.a.extent);
    const index_t n = capped(s.b.extent);
    const index_t k = capped(s.k);
    const index_t packed_bytes = (thin || s.a.prepacked ? 0 : s.a.bytes(m, k)) + s.b.bytes(n, k);
    const index_t fetched_bytes = (s.is_large(s.a) ? s.a.bytes(m, k) : 0) + s.c_bytes(m, n);
    const index_t cols = std::max<index_t>(n, thin ? by.least_cols : by.nr);
    return m * cols * k / std::max(by.macs_per_cycle, 1) + by.entry_cycles +
           (packed_bytes * s.t.packed_line_cycles + fetched_bytes * s.t.fetch_halves) / cache_line;
}

/// Whether B is the operand that the thin tiles would read where it lies.
inline bool wide_is_b(const shape& s) { return !s.a.prepacked && (s.b.prepacked || s.b.extent > s.a.extent); }

/// The thin tiles have the microkernel's bits, so this choice may follow the strides.
inline bool wants_thin(const shape& s) {
    if (s.tuned.by->thin.pack == nullptr || s.k == 0 || (wide_is_b(s) && !s.may_turn)) return false;
    const auto& wide = wide_is_b(s) ? s.b : s.a;
    const auto& few = wide_is_b(s) ? s.a : s.b;
    const bool has_tiles = wide.prepacked        ? s.offers().thin_by_panels
                           : wide.runs_along_k() ? s.offers().thin_by_rows
                                                 : wide.stride == 1 && s.offers().thin_by_columns;
    if (!has_tiles) return false;
    if (s.r.forced.route != path::automatic) return s.r.forced.route == path::thin;
    return few.extent <= s.thin_input_against(wide).most_cols && (s.k >= s.t.thin_min_k || few.extent < s.nr);
}

/// The tiles run down the columns of C, so other things being equal a row-major C is computed as C' = B' A'.
inline bool c_runs_along_rows(const shape& s) {
    return (s.a.c_stride != 1 && s.b.c_stride == 1) || (!s.a.contiguous_in_c() && s.b.contiguous_in_c());
}

/// Dot tiles stream as A the side that runs along k, or else the wide one, and prepacked panels are those of
/// A.
inline bool wants_transpose(const shape& s, bool dot) {
    if (!s.may_turn) return false;
    if (dot && s.thin().extent > 1 && s.a.runs_along_k() != s.b.runs_along_k()) return s.b.runs_along_k();
    if (dot) return s.b.extent > s.a.extent || (s.b.extent == s.a.extent && c_runs_along_rows(s));
    if (s.a.prepacked || s.b.prepacked) return s.b.prepacked;
    if (s.r.forced.transpose >= 0) return s.r.forced.transpose == 1;
    const bool is_thin =
        s.thin().extent <= s.t.thin_panels * s.mr && std::max(s.wide().extent, s.k) > s.t.tiny_extent;
    if (s.triangle || s.k == 0 || !s.offers().row_panel || !is_thin) return c_runs_along_rows(s);
    return estimated_cycles(s, s.b, s.a, false) < estimated_cycles(s, s.a, s.b, false);
}

/// The direct tiles need one operand's k block to stay in L2 while the other passes by once.
inline bool needs_both_packed(const shape& s) {
    const thresholds& t = s.t;
    if (s.a.extent <= t.direct_max_panels * s.mr && s.a.bytes(s.a.extent, s.kc) <= s.caches().l2)
        return false;
    if (s.b.extent > t.short_k_direct_max_cols && s.is_bound_by_c()) return true;
    const bool is_tall = s.is_large(s.a) && s.a.extent >= t.slender * s.b.extent && !s.a.prepacked;
    return s.b.extent > (is_tall ? t.tall_direct_max_cols : t.direct_max_cols) ||
           !s.stays_in_l2(s.b.bytes(s.b.extent, s.kc));
}

/// The path of an oriented product whose sums are chains along k.
inline path chain_route(const shape& s) {
    if (!s.offers().row_panel || s.b.prepacked) return path::packed;
    // Converted panels suit only the microkernel, and these unconverted ones only the direct tiles.
    if (s.a.prepacked && s.a.converts)
        return s.tuned.by->a.pack_as_is != nullptr ? path::direct : path::packed;
    const bool can_stream = s.offers().stream && s.a.contiguous() && !s.a.prepacked && !s.triangle;
    const path forced = s.r.forced.route;
    if (forced == path::packed || forced == path::direct) return forced;
    if (forced == path::stream) return can_stream ? path::stream : path::direct;

    if (s.can_descend()) return path::direct;
    if (needs_both_packed(s)) return path::packed;
    const bool is_narrow = s.b.extent * s.parts <= s.t.stream_max_cols;
    return can_stream && is_narrow && s.is_large(s.a) && s.a.extent > s.mr ? path::stream : path::direct;
}

}  // namespace pentad::detail
