#include "frame/plan/normwise_plan.hpp"

#include "config/cache_model.hpp"
#include "frame/plan/blocking.hpp"
#include "frame/plan/halves.hpp"
#include "frame/plan/sharing.hpp"
#include "kernels/normwise_kernels.hpp"

namespace pentad::detail {
namespace {

constexpr index_t power(index_t base, int exponent) {
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

/// Terms are real products, and take the blocksizes of those.
tuned_method method_for(element_type type, const config& tuning) {
    const method* paired = tuning.planner.spare_adders != 0 ? tuning.normwise->paired[type.id] : nullptr;
    const method& by = paired != nullptr ? *paired : *tuning.normwise->plain[type.id];
    const auto [mc, kc, nc] = tuning.kinds[by.sum.id].first().blocks;
    const index_t multiple = tuning.planner.term_kc_multiple;
    return {&by, complete_blocksizes({ceil_div(mc, multiple), kc * multiple, ceil_div(nc, multiple)}, by,
                                     tuning.caches)};
}

bool has_unit_strides(const problem& p) {
    const auto has_one = [](const operand& x) { return x.rs == 1 || x.cs == 1; };
    return has_one(p.a) && has_one(p.b) && has_one(p.c);
}

index_t lines_of(index_t elements, const problem& p) { return elements * p.sum.bytes / cache_line; }

/// The times of one section on one thread, for at most the k that `capped` leaves.
index_t ordinary_cycles(const problem& p, const term_cuts& cuts, const config& tuning) {
    const tuned_method& tuned = tuning.kinds[p.sum.id].first();
    const index_t m = std::min(p.m(), cuts.section_m);
    const index_t n = std::min(p.n(), cuts.section_n);
    const index_t k = capped(p.k());
    return m * n * k * p.sum.parts * p.sum.parts / tuned.by->macs_per_cycle +
           lines_of((m + n) * k, p) * tuning.planner.packed_line_cycles +
           lines_of(m * n, p) * ceil_div(k, tuned.blocks.kc) * tuning.planner.target_line_cycles;
}

index_t normwise_cycles(const problem& p, const term_cuts& cuts, int levels, const method& by,
                        const thresholds& t) {
    const index_t k = capped(p.k());
    const index_t stretches = ceil_div(k, cuts.parts * cuts.kc);
    // The seven terms of a level have twelve blocks of each matrix between them.
    const index_t blocks = cuts.terms / power(7, levels) * power(12, levels) * stretches;
    const index_t tiles = cuts.part_m / by.mr * (cuts.part_n / by.nr) * cuts.terms * stretches;
    return tiles * (by.mr * by.nr * cuts.kc / by.macs_per_cycle + t.term_tile_cycles) +
           lines_of(blocks * (cuts.part_m + cuts.part_n) * cuts.kc, p) * t.summed_line_cycles +
           lines_of(blocks * cuts.part_m * cuts.part_n, p) * t.target_line_cycles +
           lines_of((cuts.section_m + cuts.section_n) * k, p) * t.surveyed_line_cycles;
}

struct choice {
    int levels;
    index_t cycles;
};

std::optional<choice> cheapest(const problem& p, const tuned_method& tuned, const resources& r) {
    const config& tuning = *r.tuning;
    std::optional<choice> best;
    index_t least = 0;
    for (int levels = 0; levels <= most_strassen_levels; ++levels) {
        const term_cuts cuts(p, *tuned.by, levels, tuned.blocks.kc);
        const index_t cycles = normwise_cycles(p, cuts, levels, *tuned.by, tuning.planner);
        if (levels == r.forced.strassen_levels) return choice{levels, cycles};
        if (levels == 0) least = ordinary_cycles(p, cuts, tuning);
        if (cycles < least - share_of(least, tuning.planner.least_normwise_gain * std::max(levels, 1)))
            least = cycles, best = {levels, cycles};
    }
    return best;
}

plan plan_terms(const problem& p, choice chosen, const tuned_method& tuned, const resources& r) {
    plan how{.by = tuned.by,
             .route = path::packed,
             .strassen_levels = static_cast<std::uint8_t>(chosen.levels),
             .cycles = chosen.cycles};
    const term_cuts cuts(p, *tuned.by, chosen.levels, tuned.blocks.kc);
    shape s = shape_of(cuts.as_product(p, *tuned.by), tuned, r);
    s.kc = how.blocks.kc = cuts.kc;
    share(how, s);
    block_packed(how, s);
    return how;
}

}  // namespace

term_cuts::term_cuts(const problem& turned, const method& by, int levels, index_t longest_kc) noexcept
    : parts(power(2, levels)),
      terms(power(7, levels) * (turned.sum.parts == 2 ? 3 : 1)),
      section_m(even_block(turned.m(), largest_section, 1)),
      section_n(even_block(turned.n(), largest_section, 1)),
      part_m(round_up(ceil_div(section_m, parts), by.mr)),
      part_n(round_up(ceil_div(section_n, parts), by.nr)),
      kc(even_block(ceil_div(turned.k(), parts), longest_kc, by.a.format.group)),
      stretches(ceil_div(turned.k(), parts * kc)) {}

problem term_cuts::as_product(const problem& turned, const method& by) const noexcept {
    const index_t depth = stretches * terms * kc;
    return {.op = operation::gemm,
            .sum = by.sum,
            .a = {nullptr, part_m, depth, turned.a.rs, turned.a.cs, by.sum},
            .b = {nullptr, depth, part_n, turned.b.rs, turned.b.cs, by.sum},
            .c = {nullptr, part_m, part_n, turned.c.rs, turned.c.cs, by.sum},
            .alpha = 0.0,
            .beta = 0.0};
}

std::optional<plan> plan_normwise(const problem& p, const resources& r) noexcept {
    // A method that states no speed, as one from outside does, takes every product of its kind.
    if (!p.is_standard() || r.tuning->kinds[p.sum.id].first().by->macs_per_cycle == 0) return {};
    const problem plain = has_triangle(p) ? halves(p).between() : p;
    if (!might_suit_normwise(plain, r) || !has_unit_strides(plain) || !plain.stores_sums()) return {};
    const problem turned = plain.c.rs == 1 ? plain : transposed(plain);
    const tuned_method tuned = method_for(p.sum, *r.tuning);
    const std::optional<choice> chosen = cheapest(turned, tuned, r);
    if (!chosen) return {};
    plan how = plan_terms(turned, *chosen, tuned, r);
    how.transpose = plain.c.rs != 1;
    how.route = has_triangle(p) ? path::halves : path::normwise;
    return how;
}

}  // namespace pentad::detail
