#include "frame/plan/sharing.hpp"

#include <bit>
#include <numeric>

#include "frame/plan/waves.hpp"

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

bool is_bound_by_c(const plan& how, const shape& s) { return how.route == path::packed && s.is_bound_by_c(); }

bool has_square_for_each_thread(const plan& how, const shape& s) {
    return s.wide().extent / s.thin().extent >= how.threads;
}

index_t tasks_for(const plan& how, const shape& s) {
    // Further cuts repeat the packing of both operands, shorten a stream, or else cost little if C is long.
    const bool is_long = s.wide().extent / s.thin().extent >= 2 * s.t.tasks_per_thread * how.threads;
    const bool cuts_cheaply = is_long && how.route != path::packed && how.route != path::stream;
    const index_t task_cycles = cuts_cheaply                         ? s.t.cycles_per_cheap_task
                                : has_square_for_each_thread(how, s) ? cycles_per_task(s.t, how.threads)
                                                                     : s.t.cycles_per_task;
    const index_t affordable = how.cycles / how.threads / task_cycles;
    // Every block of whole columns packs all of A again.
    const index_t most = is_bound_by_c(how, s) ? 2 : s.t.tasks_per_thread;
    // The blocks of a triangle are unequal, so it needs more of them.
    return how.threads * std::clamp<index_t>(affordable, s.triangle ? 2 : 1, most);
}

struct block {
    index_t m, n;
};

/// Of the grids with at most `tasks` blocks, that with the cheapest ones. Each task reads its own rows of A
/// and columns of B, so the squarest are. A prime count gets the best grid just below it, unless strips are
/// better.
block best_block(const plan& how, const shape& s, index_t tasks, index_t unit) {
    const bool copies_a =
        how.route != path::packed && how.route != path::thin && (!s.a.contiguous() || s.leaves_l1(s.a));
    const index_t row_cost = copies_a ? s.t.copied_row_cost : s.t.row_cost_in_place;
    const index_t line_cost = (is_bound_by_c(how, s) ? s.t.cut_column_cost : s.t.shared_line_cost) +
                              s.r.handoff_delay * s.t.line_cost_per_delay;
    const index_t column_cost = s.t.column_cost_in_place + line_cost / std::max<index_t>(s.k, 1);
    const auto with_rows_cut = [&](index_t down) -> block {
        return {std::min(s.a.extent, round_up(ceil_div(s.a.extent, down), unit)),
                std::min(s.b.extent, round_up(ceil_div(s.b.extent, tasks / down), s.nr))};
    };
    // A coarse grid cuts a triangle into blocks that cannot be shared evenly.
    if (s.triangle && tasks <= 4 * s.t.tasks_per_thread && s.a.extent >= 2 * tasks * s.mr)
        return with_rows_cut(how.route == path::packed || s.can_descend() ? 1 : tasks);

    // One more thread must save what `threads_for` reckons that it costs.
    const index_t thread_cost = capped(s.a.extent) * capped(s.b.extent) /
                                std::max<index_t>(4 * how.cycles / s.t.cycles_per_thread, 1);
    block best = {};
    index_t least = INT64_MAX;
    for (index_t fewer = 1; fewer * fewer <= tasks; ++fewer) {
        for (const index_t down : {fewer, tasks / fewer}) {
            const block each = with_rows_cut(down);
            // C is in memory, so this product cannot overflow.
            index_t cost = (each.m + column_cost) * (each.n + row_cost);
            if (tasks > 2 && tasks == how.threads && !s.r.forced.all_threads)
                cost += thread_cost * ceil_div(s.a.extent, each.m) * ceil_div(s.b.extent, each.n);
            if (cost < least || (cost == least && each.m > best.m)) least = cost, best = each;
        }
    }
    return best;
}

/// Returns how many there are.
index_t take_blocks(plan& how, const shape& s, block size) {
    how.task_m = size.m, how.task_n = size.n;
    return ceil_div(s.a.extent, size.m) * ceil_div(s.b.extent, size.n);
}

void limit_threads(plan& how, index_t tasks) {
    how.threads = static_cast<int>(std::min<index_t>(how.threads, tasks));
}

void split_into_blocks(plan& how, const shape& s) {
    limit_threads(how, take_blocks(how, s, best_block(how, s, tasks_for(how, s), row_unit(how, s))));
}

/// C is cut only as far as keeps a task's sums in L2, or as a short k needs to give every thread a task.
index_t blocks_for_depth(const plan& how, const shape& s) {
    return std::max(ceil_div(s.c_bytes(s.a.extent, s.b.extent), s.caches().l2),
                    how.threads / ceil_div(s.k, how.blocks.kc));
}

void split_depth(plan& how, const shape& s) {
    // A task clears whole lines of its sums.
    const index_t unit = std::lcm(row_unit(how, s), cache_line / s.sum_bytes);
    const index_t blocks = take_blocks(how, s, best_block(how, s, blocks_for_depth(how, s), unit));
    const index_t k_blocks = ceil_div(s.k, how.blocks.kc);
    const index_t fitting = std::max<index_t>(s.side_buffer_bytes() / s.c_bytes(how.task_m, how.task_n), 1);
    how.sharing = split::depth;
    how.stage_c = how.stage_c || !s.a.contiguous_in_c();
    how.task_k = std::min(fitting, ceil_div(k_blocks * blocks, tasks_for(how, s))) * how.blocks.kc;
    limit_threads(how, ceil_div(s.k, how.task_k) * blocks);
}

/// Whether cutting C for every thread would read A and B again more than folding costs, and the sums in
/// flight would be small beside those.
bool folding_pays(const plan& how, const shape& s) {
    constexpr index_t scale = 16;
    const auto root = [](index_t x) { return rough_square_root(scale * scale * x); };
    const index_t m = s.a.extent;
    const index_t n = s.b.extent;
    const index_t rereads =
        (root(tasks_for(how, s)) - root(blocks_for_depth(how, s))) * (m + n) * s.t.copied_row_cost;
    if (s.c_bytes(m, n) <= s.side_buffer_bytes()) return true;
    const index_t copies_of_c =
        std::min(ceil_div(s.k, how.blocks.kc),
                 2 * wave_list::in_flight * ceil_div(how.threads, blocks_for_depth(how, s)));
    return rereads > scale * m * n * s.t.folded_sum_cost / how.blocks.kc &&
           2 * copies_of_c * (m * n / (m + n)) <= s.k;
}

bool wants_depth(const plan& how, const shape& s) {
    // Threads that share the rows of contiguous columns would each read an A that is full of gaps.
    if (how.route == path::thin && !s.a.runs_along_k() && !s.a.prepacked && s.is_large(s.a) &&
        s.k >= how.blocks.kc * how.threads && blocks_for_depth(how, s) == 1)
        return true;
    // A slender C is cheaper to cut along its length, as only the thin operand is then read twice.
    const bool is_slender = s.wide().extent / how.threads >= s.t.slender * std::max(s.thin().extent, s.mr);
    return s.k >= 4 * how.blocks.kc && s.k / s.t.depth_split_ratio >= s.wide().extent && !is_slender &&
           folding_pays(how, s);
}

/// A team reads its columns of B once, and its rows of A once for each packed panel. The teams of a triangle
/// lie side by side.
int best_teams_down(const plan& how, const shape& s) {
    int best = 1;
    index_t least = INT64_MAX;
    for (int down = 1; down <= (s.triangle ? 1 : how.teams); ++down) {
        if (how.teams % down != 0) continue;
        const index_t cols = ceil_div(s.b.extent, how.teams / down);
        const index_t read = ceil_div(s.a.extent, down) * ceil_div(cols, s.tuned.blocks.nc) + cols;
        if (read < least) least = read, best = down;
    }
    return best;
}

/// Every packed B has several tasks for each thread, so that none waits for the B before it.
void split_around_shared_b(plan& how, const shape& s) {
    how.sharing = split::shared_b;
    how.teams = std::max(std::min(s.r.l3_groups, how.threads / 2), 1);
    how.teams_down = best_teams_down(how, s);
    const index_t m = round_up(ceil_div(s.a.extent, how.teams_down), s.mr);
    how.blocks.nc = even_block(ceil_div(s.b.extent, how.teams / how.teams_down), s.tuned.blocks.nc, s.nr);
    const index_t tasks = s.t.tasks_per_thread * ceil_div(how.threads, how.teams);
    const index_t most_rows = s.tuned.blocks.mc * std::max<index_t>(s.tuned.blocks.kc / s.kc, 1);
    // Below this, columns are split instead.
    const index_t fewest_rows = std::min(s.tuned.blocks.mc, s.t.shared_b_min_panels * s.mr);
    how.task_m = even_block(m, std::clamp(ceil_div(m, tasks), fewest_rows, most_rows), s.mr);
    how.task_n = round_up(ceil_div(how.blocks.nc, ceil_div(tasks, ceil_div(m, how.task_m))), s.nr);
}

/// Each task packs its rows of A. Where a panel of B must be cut so finely that this dominates, as many
/// independent blocks may pack less, although they pack B too.
bool prefers_blocks(const plan& shared, const shape& s) {
    // Blocks leave out the threads that C has no room for.
    if (ceil_div(s.a.extent, shared.task_m) * ceil_div(s.b.extent, shared.task_n) < shared.threads)
        return true;
    if (shared.task_n >= shared.blocks.nc) return false;
    // A team's step has too few tasks for many to help a team that falls behind, and here blocks cost as
    // little.
    if (shared.teams > 1 && has_square_for_each_thread(shared, s)) return true;
    if (shared.task_n >= s.t.shared_b_min_cols) return false;
    const block own = best_block(shared, s, shared.threads * s.t.tasks_per_thread, s.mr);
    // The rows and columns that are packed for each element of C, with its denominators multiplied out.
    const index_t team_m = capped(s.a.extent / shared.teams_down);
    const index_t task_n = capped(shared.task_n);
    const index_t m = capped(own.m);
    const index_t n = capped(own.n);
    return (m + n) * task_n * team_m < (team_m + task_n) * m * n;
}

void choose_split(plan& how, const shape& s) {
    const split forced = s.r.forced.sharing;
    const bool is_automatic = forced == split::automatic;
    const bool can_fold = s.offers().fold && s.k > how.blocks.kc &&
                          s.wide().extent == capped(s.wide().extent) &&
                          blocks_for_depth(how, s) <= how.threads;
    if (can_fold && (is_automatic ? wants_depth(how, s) : forced == split::depth)) return split_depth(how, s);

    const bool has_steps_to_share =
        !is_bound_by_c(how, s) &&
        how.cycles >= std::max(2 * s.t.cycles_per_task, s.t.cycles_per_cheap_task * how.threads);
    if (how.route == path::packed && !how.stage_c &&
        (is_automatic ? has_steps_to_share : forced == split::shared_b)) {
        plan shared = how;
        split_around_shared_b(shared, s);
        if (!is_automatic || !prefers_blocks(shared, s)) return void(how = shared);
    }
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
    const thresholds& t = r.tuning->planner;
    if (cycles < 2 * t.cycles_per_thread + r.handoff_delay * t.cycles_per_delay) return 1;
    // Each further thread costs the caller a hand-off and saves less than the one before.
    const index_t shares = cycles / t.cycles_per_thread;
    return static_cast<int>(
        std::clamp<index_t>(std::min(shares, 2 * rough_square_root(shares)), 1, r.threads));
}

void share(plan& how, const shape& s) noexcept {
    how.task_m = s.a.extent, how.task_n = s.b.extent, how.task_k = s.k;
    how.threads = threads_for(how.cycles, s.r);
    how.brief = is_brief(how.cycles, s.r);
    if (how.threads > 1) choose_split(how, s);
    if (how.stage_c && how.sharing != split::depth) limit_staged_block(how, s);
}

}  // namespace pentad::detail
