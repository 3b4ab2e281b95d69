// Chooses MC and NC within one task, and what is copied and prefetched. None of this changes the bits.
#pragma once

#include "frame/plan/shape.hpp"

namespace pentad::detail {

/// The extent, a multiple of `unit`, of a block of sums that fills `bytes`.
inline index_t fitting_in(const shape& s, index_t bytes, index_t other_extent, index_t unit) {
    return std::max(bytes / (other_extent * s.sum_bytes * unit), index_t{1}) * unit;
}

/// A short k leaves room in L2 for more rows, and C is then walked down longer columns.
inline void block_packed(plan& how, const shape& s) {
    const blocksizes& limits = s.tuned.blocks;
    how.blocks.mc = even_block(how.task_m, limits.mc * std::max<index_t>(limits.kc / s.kc, 1), s.mr);
    if (how.sharing != split::shared_b) how.blocks.nc = even_block(how.task_n, limits.nc, s.nr);
}

inline void block_dot(plan& how, const shape& s) {
    how.copy_b = !s.b.runs_along_k() || s.b.converts || s.r.forced.copy_b == 1;
    how.a = s.a.runs_along_k() ? a_access::in_place : a_access::copied;
    how.prefetch_a = s.is_large(s.a);
    how.blocks.nc = std::min(how.task_n, fitting_in(s, s.l2_room, s.kc, 1));
    how.blocks.mc = std::min(how.task_m, fitting_in(s, s.side_buffer_bytes(), how.blocks.nc, 4));
}

/// Gaps in A halve the speed of memory, so as much of k is taken as leaves B in L2, and as much of m as
/// leaves C there. A prepacked A comes in k blocks.
inline void block_thin(plan& how, const shape& s) {
    const thin_input& input = s.thin_input_against(s.a);
    const index_t kc = how.blocks.kc;
    how.blocks.nc = even_block(how.task_n, input.most_cols, 1);
    const index_t fitting = s.l2_room / ((how.blocks.nc + s.nr) * input.format.element_bytes);
    how.k_run = s.a.prepacked ? kc : even_block(s.k, std::max<index_t>(fitting / kc, 1) * kc, kc);
    how.blocks.mc = even_block(how.task_m, fitting_in(s, s.side_buffer_bytes(), how.blocks.nc, s.mr), s.mr);
}

/// The paused sums stay in L2.
inline void block_stream(plan& how, const shape& s) {
    const thresholds& t = s.t;
    how.blocks.nc = even_block(how.task_n, t.stream_max_cols, s.nr);
    const index_t chains = std::min(how.task_n, how.blocks.nc) * s.parts;
    how.blocks.mc = even_block(how.task_m, fitting_in(s, s.side_buffer_bytes(), chains, s.mr), s.mr);

    const bool in_l3 = s.a.bytes(s.a.extent, s.k) <= room_in(*s.r.tuning, s.caches().l3);
    // A single column is bound by its loads, and the hardware keeps up with L3 unaided.
    how.prefetch_a = !in_l3 || how.task_n > 1;
    // More columns of C use A slowly enough for twice as many of its own to arrive side by side.
    const bool is_wide = how.task_n > (in_l3 ? std::min<index_t>(s.nr, 4) : s.nr);
    how.k_run = (in_l3 && how.task_n > 1 ? t.columns_from_l3 : t.columns_from_memory) * (is_wide ? 2 : 1);
    const a_access forced = s.r.forced.a;
    const bool is_crowded = s.a.aliases_in_l1() || crowd_in_l1(how.k_run, s.a.k_stride * s.a.element_bytes);
    if (is_crowded && !is_wide) how.k_run = t.columns_from_memory;
    if (forced == a_access::automatic ? is_crowded : forced != a_access::in_place)
        how.a = a_access::copied_in_first_tile;
}

/// A passes through the tiles again for every few columns, so it is kept to L2, or its copy to L1 if they are
/// few.
inline void block_descending(plan& how, const shape& s) {
    const thresholds& t = s.t;
    const bool few_columns = how.task_n <= t.copy_a_min_cols;
    const bool a_thrashes = !few_columns && s.kc > t.columns_from_memory &&
                            (s.a.converts || s.is_large(s.a) || s.a.aliases_in_l1());
    const a_access forced = s.r.forced.a;
    const bool copies_a =
        !s.a.contiguous() || (forced == a_access::automatic ? a_thrashes : forced == a_access::copied);
    how.descends = true;
    how.a = copies_a ? a_access::copied : a_access::in_place;
    how.copy_b = s.b.mirrored || s.b.converts || s.r.forced.copy_b == 1;
    how.prefetch_c = s.kc >= t.prefetch_c_min_k && s.c_bytes(how.task_m, how.task_n) > s.caches().l2;

    const index_t room =
        few_columns && copies_a ? room_in(*s.r.tuning, s.caches().l1) : s.side_buffer_bytes();
    how.blocks.mc = even_block(how.task_m, fitting_in(s, room, s.kc, s.mr), s.mr);
    how.blocks.nc = how.task_n;
    if (how.copy_b || s.has_epilogue)
        how.blocks.nc =
            std::min(how.task_n, fitting_in(s, s.side_buffer_bytes(), how.blocks.mc + s.kc, 3 * s.nr));
}

inline a_access access_to_a(const shape& s, index_t n) {
    if (!s.a.contiguous() && !s.a.prepacked) return a_access::copied;
    a_access choice = s.r.forced.a;
    if (choice == a_access::automatic) {
        const bool is_slow_in_place = s.a.converts || (s.leaves_l1(s.a) && !s.a.prepacked);
        const bool is_very_slow = s.a.converts || s.a.aliases_in_l1() || s.is_large(s.a);
        const index_t min_cols = is_very_slow ? s.t.copy_a_min_cols / 2 : s.t.copy_a_min_cols;
        const bool pays = is_slow_in_place
                              ? n * s.parts >= min_cols
                              : n * s.parts >= s.t.align_a_min_cols && s.a.straddles_lines() && !s.triangle;
        choice = pays ? a_access::copied_in_first_tile : a_access::in_place;
    }
    const bool has_copying_tile = s.offers().copying_tile && !s.triangle;
    return choice == a_access::copied_in_first_tile && !has_copying_tile ? a_access::copied : choice;
}

inline void block_direct(plan& how, const shape& s) {
    if (s.can_descend() && s.r.forced.a != a_access::copied_in_first_tile) return block_descending(how, s);
    const thresholds& t = s.t;
    const index_t m = how.task_m;
    const index_t n = how.task_n;
    const index_t l2 = s.caches().l2;
    const bool b_streams = s.is_large(s.b) && s.b.extent > s.a.extent;
    how.prefetch_b = b_streams && !(s.b.runs_along_k() && s.b.bytes(1, s.kc) >= t.unaided_run_bytes);
    how.prefetch_c = s.kc >= t.prefetch_c_min_k && !s.stays_in_l2(s.c_bytes(m, n));

    // From L2, the hardware fetches runs along k ahead of the tiles, but not a piece of each row.
    const bool b_is_reread_from_l2 =
        m >= t.copy_b_min_panels * s.mr && s.kc > t.short_k && s.b.bytes(n, s.kc) > s.caches().l1;
    const bool b_thrashes = !s.b.runs_along_k() && m > s.mr &&
                            (s.is_large(s.b) || b_is_reread_from_l2 || s.leaves_tlb(s.b) ||
                             (s.b.aliases_in_l1() && s.leaves_l1(s.b)));
    how.copy_b =
        s.b.mirrored || s.b.converts || (s.r.forced.copy_b < 0 ? b_thrashes : s.r.forced.copy_b == 1);
    how.a = access_to_a(s, n);
    const auto a_is_nearby = [&] {
        return s.a.bytes(s.a.extent, s.k) <=
               std::min(share_of(l2, t.nearby_share), room_in(*s.r.tuning, s.caches().l3));
    };
    how.prefetch_a =
        s.is_large(s.a) && !b_streams && !(how.a == a_access::copied_in_first_tile && a_is_nearby());

    how.blocks.mc = round_up(m, s.mr);
    how.blocks.nc = n;
    if (b_streams || !s.stays_in_l2(s.b.bytes(n, s.kc))) {
        // Three times NR is a whole number of tiles at every height.
        const index_t cols =
            fitting_in(s, b_streams ? share_of(l2, t.streaming_block_share) : s.l2_room, s.kc, 3 * s.nr);
        how.blocks.nc = std::min(n, even_block(n, cols, 3 * s.nr));
    }
    if (how.blocks.nc < n) how.blocks.mc = even_block(m, fitting_in(s, l2, s.kc, s.mr), s.mr);
}

}  // namespace pentad::detail
