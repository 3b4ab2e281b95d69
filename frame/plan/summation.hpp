// The choices that decide the bits: which method runs, where k is cut, and whether dot tiles run. They read
// only the shape, the transposition and the config, never threads, caches or a leading dimension.
#pragma once

#include <numeric>

#include "frame/plan/shape.hpp"
#include "frame/plan/tiny.hpp"

namespace pentad::detail {

/// Whether a method can read the wide operand where it lies. Only a true matrix has a transposition to go by.
inline bool spares_packing(const tuned_method& tuned, const problem& p) {
    if (tuned.offers.row_panel) return true;
    if (p.m() == p.n() || p.k() <= 1) return false;
    const bool runs_along_k = (p.n() > p.m() ? p.b.rs : p.a.cs) == 1;
    return std::min(p.m(), p.n()) <= (runs_along_k ? tuned.by->thin : tuned.by->thin_for_columns).most_cols;
}

/// In small fractions of a cycle. A method that must first pass over the wide operand to pack it needs more
/// multiply-adds to repay that than a thin product has.
inline index_t cost_of(const tuned_method& tuned, const problem& p, const thresholds& t) {
    constexpr index_t fractions = 1024;
    constexpr index_t dwarfs_entry = index_t{1} << 30U;  // elements of the wide operand
    const method& by = *tuned.by;
    const element_type wide_type = p.n() > p.m() ? p.b.type : p.a.type;
    const index_t wide = capped(std::max(p.m(), p.n()));
    const index_t thin = std::max<index_t>(capped(std::min(p.m(), p.n())), by.least_cols);
    const index_t k = capped(p.k());
    const index_t multiplying = std::min(wide * round_up(k, by.a.format.group), dwarfs_entry) *
                                (thin * fractions / by.macs_per_cycle);
    const index_t packing =
        std::min(wide * k, dwarfs_entry) * (wide_type.bytes * t.packed_line_cycles * fractions / cache_line);
    return multiplying + (spares_packing(tuned, p) ? 0 : packing) + by.entry_cycles * fractions;
}

/// A tie goes to the later, plainer method. Permission is asked only for the one that wins.
inline const tuned_method& cheapest_method(const problem& p, const resources& r) {
    const config& tuning = *r.tuning;
    const method_list& list = tuning.methods_for(p.a.type, p.b.type);
    if (list.size == 1) return list.first();
    if (p.a.was_prepacked || p.b.was_prepacked || r.forced.route == path::packed ||
        r.forced.route == path::thin || r.forced.plain_kc)
        return tuning.first_permitted(list);
    if (list.second_is_narrow) {
        const bool is_mirrored = is_among(p.op, symmetric_products);  // and so copied, whatever the tiles
        return is_mirrored ? list.first() : method_for(outline_of(p), list, p.sum, tuning.planner);
    }
    for (std::span<const tuned_method> rest = list.all();; rest = rest.subspan(1)) {
        const tuned_method* best = &rest.front();
        for (const tuned_method& each : rest.subspan(1)) {
            if (cost_of(each, p, tuning.planner) <= cost_of(*best, p, tuning.planner)) best = &each;
        }
        if (rest.size() == 1 || tuning.permits(best->by->needs)) return *best;
    }
}

/// Even blocks, in place of full ones and a sliver. With portable bits the cuts are at multiples of KC.
inline index_t k_block(index_t k, index_t kc, const method& by, bool portable_bits) {
    if (portable_bits || k <= kc) return kc;
    constexpr index_t unrolled = 16;  // whole cache lines and whole rounds of the k loop
    const index_t group = std::lcm(by.a.format.group, by.b.format.group);
    const index_t both = std::lcm(unrolled, group);
    return even_block(k, kc, kc % both == 0 ? both : group);
}

/// Whether C is so small that a chain along a long k would wait for each FMA. Dot tiles then repay a copy of
/// either side.
inline bool waits_for_its_chains(const shape& s) {
    return s.k > s.tuned.blocks.kc && s.thin().extent > 1 &&
           s.wide().extent * s.sum_bytes <= s.t.few_sums_bytes && s.may_turn &&
           (s.a.runs_along_k() || s.b.runs_along_k());
}

/// Otherwise the long side must run along k. The short one is copied if it does not.
inline bool wants_dot(const shape& s) {
    const forcing& forced = s.r.forced;
    if (!s.offers().dot || s.r.tuning->portable_bits || forced.no_dot || s.masks_diagonal || s.k < s.lanes)
        return false;
    const auto& wide = s.wide();
    const auto& thin = s.thin();
    if (thin.mirrored || (!s.may_turn && s.b.extent > s.a.extent)) return false;
    const bool is_forced = forced.route != path::automatic && forced.route != path::tiny;
    if (waits_for_its_chains(s) && !wide.mirrored && !s.triangle)
        return !is_forced || forced.route == path::dot;
    // Of two equal sides either may be called the long one, so both must qualify.
    if (wide.extent > 1 && !(wide.runs_along_k() && (wide.extent > thin.extent || thin.runs_along_k())))
        return false;
    if (is_forced) return forced.route == path::dot;
    return suits_dot(s.t, s.a.extent, s.b.extent, s.k, s.lanes, s.parts,
                     thin.extent == 1 || thin.runs_along_k(), s.triangle);
}

/// No block is shorter than a vector.
inline index_t dot_k_block(const shape& s) {
    index_t kc = even_block(s.k, std::max(s.t.longest_run_bytes / s.sum_bytes, s.lanes), s.lanes);
    while (s.k > kc && s.k % kc != 0 && s.k % kc < s.lanes) kc += s.lanes;
    return kc;
}

/// Whether each row panel of the wide operand is likely to be copied by its first tile, and read by a few
/// more.
inline bool sweeps_row_panels(const shape& s) {
    const index_t cols = s.thin().extent * s.parts;
    return s.offers().copying_tile && !s.triangle && s.wide().extent > s.thin().extent &&
           !s.wide().runs_along_k() && !s.wide().mirrored && cols > s.t.stream_max_cols &&
           cols <= s.t.tall_direct_max_cols;
}

/// A thin product whose wide operand runs along k takes a multiple of KC, to read that operand in longer
/// runs. The thinner it is, the more of k it has room for in L2. One that runs across k may take less than
/// KC.
inline index_t chain_k_block(const shape& s, bool was_prepacked) {
    const bool portable = s.r.tuning->portable_bits;
    const index_t thin = s.thin().extent;
    const index_t kc = s.tuned.blocks.kc;
    const bool streams_along_k =
        s.offers().row_panel && s.wide().runs_along_k() && s.wide().extent > s.t.slender * thin;
    const bool may_follow_shape = !portable && !was_prepacked && !s.r.forced.plain_kc;
    if (may_follow_shape && sweeps_row_panels(s))
        return k_block(s.k, std::min(kc, s.t.row_panel_k), *s.tuned.by, portable);
    index_t multiple = 1;
    if (streams_along_k && may_follow_shape) {
        multiple = thin <= s.t.very_thin_panels * s.mr ? 4 : thin <= s.t.thin_panels * s.mr ? 2 : 1;
        multiple = std::clamp<index_t>(s.t.longest_run_bytes / (kc * s.sum_bytes), 1, multiple);
    }
    return k_block(s.k, multiple * kc, *s.tuned.by, portable);
}

}  // namespace pentad::detail
