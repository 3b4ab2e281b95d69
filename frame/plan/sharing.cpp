#include "frame/plan/sharing.hpp"

#include <algorithm>
#include <cmath>

#include "frame/plan/range.hpp"
#include "frame/plan/thresholds.hpp"

namespace pentad::detail {
namespace {

using namespace thresholds;

index_t tasks_for(const plan& how, const workload& work) {
    // Further cuts repeat the packing of both operands, shorten a stream, or else cost little if C is long.
    const bool cuts_cheaply =
        std::max(work.m, work.n) >= tasks_per_thread * how.threads * std::min(work.m, work.n) &&
        how.route != path::packed && how.route != path::stream;
    const double affordable =
        work.cycles / how.threads / (cuts_cheaply ? cycles_per_cheap_task : cycles_per_task);
    // The blocks of a triangle are unequal, so it needs more of them.
    return how.threads *
           static_cast<index_t>(std::clamp(affordable, work.triangle ? 2.0 : 1.0, double{tasks_per_thread}));
}

/// Each task reads its own rows of A and columns of B, so the best grid has the squarest blocks.
void split_into_blocks(plan& how, const workload& work) {
    const index_t tasks = tasks_for(how, work);
    const index_t row_cost = work.copies_a ? copied_row_cost : row_cost_in_place;
    const index_t column_cost = column_cost_in_place + shared_line_cost / std::max<index_t>(work.k, 1);
    double best = HUGE_VAL;
    for (index_t down = 1; down <= tasks; ++down) {
        if (tasks % down != 0) continue;
        const index_t m = std::min(work.m, round_up(ceil_div(work.m, down), work.row_unit));
        const index_t n = std::min(work.n, round_up(ceil_div(work.n, tasks / down), how.nr));
        const double cost = static_cast<double>(m + column_cost) * static_cast<double>(n + row_cost);
        if (cost < best) best = cost, how.task_m = m, how.task_n = n;
    }
    how.threads = static_cast<int>(
        std::min<index_t>(how.threads, ceil_div(work.m, how.task_m) * ceil_div(work.n, how.task_n)));
}

/// A task keeps the sums of its k blocks in L2 until its turn comes to fold them.
void split_depth(plan& how, const workload& work, const cache_sizes& caches) {
    const index_t k_blocks = ceil_div(work.k, how.blocks.kc);
    const index_t fitting = std::max<index_t>(caches.l2 / 4 / (work.m * work.n * work.sum_bytes), 1);
    how.sharing = split::depth;
    how.task_k = std::min(fitting, ceil_div(k_blocks, tasks_for(how, work))) * how.blocks.kc;
    how.threads = static_cast<int>(std::min<index_t>(how.threads, ceil_div(work.k, how.task_k)));
}

/// Every packed B has several tasks for each thread, so that none waits for the B before it.
void split_around_shared_b(plan& how, const workload& work, const resources& r) {
    how.sharing = split::shared_b;
    how.teams = static_cast<int>(
        std::clamp<index_t>(std::min<index_t>(r.l3_groups, how.threads / 2), 1, ceil_div(work.n, how.nr)));
    how.blocks.nc = even_block(ceil_div(work.n, how.teams), work.limits.nc, how.nr);
    const index_t tasks = tasks_per_thread * ceil_div(how.threads, how.teams);
    const index_t most_rows =
        work.limits.mc * std::max<index_t>(work.limits.kc / std::min(work.k, how.blocks.kc), 1);
    // Fewer rows than this would stream B from L3 faster than it can be had. Columns are split instead.
    const index_t fewest_rows = std::min<index_t>(work.limits.mc, index_t{4} * how.mr);
    how.task_m = even_block(work.m, std::clamp(ceil_div(work.m, tasks), fewest_rows, most_rows), how.mr);
    how.task_n = round_up(ceil_div(how.blocks.nc, ceil_div(tasks, ceil_div(work.m, how.task_m))), how.nr);
}

/// The buffer that stands in for C is bounded, and stays in L2 unless the five loops need larger blocks.
void limit_staged_block(plan& how, const workload& work, const cache_sizes& caches) {
    const index_t elements = (how.route == path::packed ? 8 * caches.l2 : caches.l2 / 2) / work.sum_bytes;
    const auto side = static_cast<index_t>(std::sqrt(static_cast<double>(elements)));
    how.task_n =
        std::min(work.n, even_block(how.task_n, std::max({side, elements / how.task_m, index_t{1}}), how.nr));
    how.task_m =
        std::min(work.m, even_block(how.task_m, std::max<index_t>(elements / how.task_n, 1), work.row_unit));
}

}  // namespace

int threads_for(double cycles, const resources& r) noexcept {
    if (r.forced.all_threads || r.threads == 1) return r.threads;
    // Each further thread costs the caller a hand-off and saves less than the one before.
    const double worthwhile = std::min(cycles / cycles_per_thread, 2 * std::sqrt(cycles / cycles_per_thread));
    return static_cast<int>(std::clamp(worthwhile, 1.0, static_cast<double>(r.threads)));
}

void share(plan& how, const workload& work, const resources& r) noexcept {
    const cache_sizes& caches = r.tuning->caches;
    how.task_m = work.m, how.task_n = work.n, how.task_k = work.k;
    how.cycles = work.cycles;
    how.threads = threads_for(work.cycles, r);
    how.brief = work.cycles < wake_cycles && !r.forced.all_threads;
    if (how.threads > 1) {
        const double c_bytes =
            static_cast<double>(work.m) * static_cast<double>(work.n) * static_cast<double>(work.sum_bytes);
        const bool can_split_depth =
            work.can_fold && work.k > how.blocks.kc && c_bytes <= static_cast<double>(caches.l2);
        const bool k_dominates = work.k >= 2 * how.blocks.kc * how.threads &&
                                 work.k >= 8 * std::max(work.m, work.n) && stays_in(caches.l2 / 2, c_bytes);
        const auto wants = [&](split sharing, bool by_default) {
            return r.forced.sharing == split::automatic ? by_default : r.forced.sharing == sharing;
        };
        if (can_split_depth && wants(split::depth, k_dominates)) {
            split_depth(how, work, caches);
        } else if (how.route == path::packed && !how.stage_c &&
                   wants(split::shared_b, work.cycles >= cycles_per_task * how.threads)) {
            split_around_shared_b(how, work, r);
        } else {
            split_into_blocks(how, work);
        }
    }
    if (how.stage_c) limit_staged_block(how, work, caches);
}

}  // namespace pentad::detail
