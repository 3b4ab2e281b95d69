#include "frame/plan/sharing.hpp"

#include <bit>

namespace pentad::detail {
namespace {

/// To within 7%.
index_t rough_square_root(index_t x) {
    const index_t guess = index_t{1} << (std::bit_width(static_cast<std::uint64_t>(x)) / 2);
    return (guess + x / guess) / 2;
}

/// Tasks start at multiples of this many rows.
index_t row_unit(const plan& how, const shape& s) {
    return how.route == path::packed || s.a.prepacked ? s.mr : std::max<index_t>(s.lanes, 4);
}

/// With a short k, packing costs little beside passing through C, which is fastest down whole columns.
bool is_bound_by_c(const plan& how, const shape& s) {
    return how.route == path::packed && s.k <= s.t.short_k && !s.triangle &&
           !s.stays_in_l2(s.c_bytes(s.a.extent, s.b.extent));
}

index_t tasks_for(const plan& how, const shape& s) {
    // Further cuts repeat the packing of both operands, shorten a stream, or else cost little if C is long.
    const bool is_long = s.wide().extent / s.thin().extent >= 2 * s.t.tasks_per_thread * how.threads;
    const bool cuts_cheaply = is_long && how.route != path::packed && how.route != path::stream;
    const index_t affordable =
        how.cycles / how.threads / (cuts_cheaply ? s.t.cycles_per_cheap_task : s.t.cycles_per_task);
    // Every block of whole columns packs all of A again.
    const index_t most = is_bound_by_c(how, s) ? 2 : s.t.tasks_per_thread;
    // The blocks of a triangle are unequal, so it needs more of them.
    return how.threads * std::clamp<index_t>(affordable, s.triangle ? 2 : 1, most);
}

/// Each task reads its own rows of A and columns of B, so the best grid has the squarest blocks.
void split_into_blocks(plan& how, const shape& s) {
    const index_t tasks = tasks_for(how, s);
    const bool copies_a =
        how.route != path::packed && how.route != path::thin && (!s.a.contiguous() || s.leaves_l1(s.a));
    const index_t row_cost = copies_a ? s.t.copied_row_cost : s.t.row_cost_in_place;
    const index_t column_cost =
        s.t.column_cost_in_place +
        (is_bound_by_c(how, s) ? s.t.cut_column_cost : s.t.shared_line_cost) / std::max<index_t>(s.k, 1);
    // A coarse grid cuts a triangle into blocks that cannot be shared evenly.
    const bool needs_strips =
        s.triangle && tasks <= 4 * s.t.tasks_per_thread && s.a.extent >= 2 * tasks * s.mr;
    index_t best = INT64_MAX;
    for (index_t down = 1; down <= tasks; ++down) {
        if (tasks % down != 0 || (needs_strips && down != (how.route == path::packed ? 1 : tasks))) continue;
        const index_t m = std::min(s.a.extent, round_up(ceil_div(s.a.extent, down), row_unit(how, s)));
        const index_t n = std::min(s.b.extent, round_up(ceil_div(s.b.extent, tasks / down), s.nr));
        // C is in memory, so this product cannot overflow.
        const index_t cost = (m + column_cost) * (n + row_cost);
        if (cost < best) best = cost, how.task_m = m, how.task_n = n;
    }
    const index_t made = ceil_div(s.a.extent, how.task_m) * ceil_div(s.b.extent, how.task_n);
    how.threads = static_cast<int>(std::min<index_t>(how.threads, made));
}

/// A task keeps the sums of its k blocks in L2 until its turn comes to fold them.
void split_depth(plan& how, const shape& s, index_t c_bytes) {
    const index_t k_blocks = ceil_div(s.k, how.blocks.kc);
    const index_t fitting = std::max<index_t>(s.side_buffer_bytes() / c_bytes, 1);
    how.sharing = split::depth;
    how.task_k = std::min(fitting, ceil_div(k_blocks, tasks_for(how, s))) * how.blocks.kc;
    how.threads = static_cast<int>(std::min<index_t>(how.threads, ceil_div(s.k, how.task_k)));
}

/// Every packed B has several tasks for each thread, so that none waits for the B before it.
void split_around_shared_b(plan& how, const shape& s) {
    const index_t m = s.a.extent;
    const index_t n = s.b.extent;
    how.sharing = split::shared_b;
    how.teams =
        static_cast<int>(std::clamp<index_t>(std::min(s.r.l3_groups, how.threads / 2), 1, ceil_div(n, s.nr)));
    how.blocks.nc = even_block(ceil_div(n, how.teams), s.tuned.blocks.nc, s.nr);
    const index_t tasks = s.t.tasks_per_thread * ceil_div(how.threads, how.teams);
    const index_t most_rows = s.tuned.blocks.mc * std::max<index_t>(s.tuned.blocks.kc / s.kc, 1);
    // Below this, columns are split instead.
    const index_t fewest_rows = std::min(s.tuned.blocks.mc, s.t.shared_b_min_panels * s.mr);
    how.task_m = even_block(m, std::clamp(ceil_div(m, tasks), fewest_rows, most_rows), s.mr);
    how.task_n = round_up(ceil_div(how.blocks.nc, ceil_div(tasks, ceil_div(m, how.task_m))), s.nr);
}

void choose_split(plan& how, const shape& s) {
    const auto wants = [&](split sharing, bool by_default) {
        return s.r.forced.sharing == split::automatic ? by_default : s.r.forced.sharing == sharing;
    };
    const index_t c_bytes = s.c_bytes(s.a.extent, s.b.extent);
    const bool can_fold = s.offers().fold && s.stores_sums && s.a.contiguous_in_c() && s.k > how.blocks.kc &&
                          c_bytes <= s.caches().l2 && s.wide().extent == capped(s.wide().extent);
    // A slender C is cheaper to cut along its length, as only the thin operand is then read twice.
    const bool is_slender = s.wide().extent / how.threads >= s.t.slender * std::max(s.thin().extent, s.mr);
    const bool k_dominates = s.k >= 2 * how.blocks.kc * how.threads &&
                             s.k / s.t.depth_split_ratio >= s.wide().extent &&
                             c_bytes <= s.side_buffer_bytes() && !is_slender;
    // Threads that share the rows of contiguous columns would each read an A that is full of gaps.
    const bool would_cut_columns = how.route == path::thin && !s.a.runs_along_k() && !s.a.prepacked &&
                                   s.is_large(s.a) && s.k >= how.blocks.kc * how.threads;
    if (can_fold && wants(split::depth, k_dominates || would_cut_columns))
        return split_depth(how, s, c_bytes);

    const bool has_steps_to_share =
        !is_bound_by_c(how, s) &&
        how.cycles >= std::max(2 * s.t.cycles_per_task, s.t.cycles_per_cheap_task * how.threads);
    const bool can_share_b = how.route == path::packed && !how.stage_c;
    if (can_share_b && wants(split::shared_b, has_steps_to_share)) return split_around_shared_b(how, s);
    split_into_blocks(how, s);
}

/// The buffer that stands in for C is bounded, and stays in L2 unless the five loops need larger blocks.
void limit_staged_block(plan& how, const shape& s) {
    const index_t elements =
        (how.route == path::packed ? share_of(s.caches().l2, s.t.packed_stage_share) : s.l2_room) /
        s.sum_bytes;
    const index_t cols = std::max({rough_square_root(elements), elements / how.task_m, index_t{1}});
    how.task_n = std::min(s.b.extent, even_block(how.task_n, cols, s.nr));
    const index_t rows = std::max<index_t>(elements / how.task_n, 1);
    how.task_m = std::min(s.a.extent, even_block(how.task_m, rows, row_unit(how, s)));
}

}  // namespace

int threads_for(index_t cycles, const resources& r) noexcept {
    if (r.forced.all_threads || r.threads == 1) return r.threads;
    // Each further thread costs the caller a hand-off and saves less than the one before.
    const index_t shares = cycles / r.tuning->planner.cycles_per_thread;
    return static_cast<int>(
        std::clamp<index_t>(std::min(shares, 2 * rough_square_root(shares)), 1, r.threads));
}

void share(plan& how, const shape& s) noexcept {
    how.task_m = s.a.extent, how.task_n = s.b.extent, how.task_k = s.k;
    how.threads = threads_for(how.cycles, s.r);
    how.brief = is_brief(how.cycles, s.r);
    if (how.threads > 1) choose_split(how, s);
    if (how.stage_c) limit_staged_block(how, s);
}

}  // namespace pentad::detail
