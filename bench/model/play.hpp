// Plays a product's real plan and task list on a made-up machine, and counts what happens.
//
// Two cores cannot show how a plan scales, but its tasks, waits and bytes follow from arithmetic. So threads
// here claim the engine's own tasks in the engine's own order, and only the time of each task is assumed.
// docs/performance.md has the assumptions, and what the model leaves out.
#pragma once

#include "bench/model/traffic.hpp"
#include "frame/plan/plan.hpp"

namespace pentad::bench {

struct outcome {
    detail::plan how;
    int threads_with_work = 0;
    double cycles = 0;
    double packed_bytes = 0;
    byte_counts moved = {};
    index_t waits = 0;  // tasks that found an earlier one unfinished
    double waited_cycles = 0;
    std::vector<double> macs_by_thread = {};
};

struct play_options {
    int threads = 0;       // zero for every core
    bool is_cold = false;  // the workers are asleep and the caches empty, as they are not in a loop of calls
};

/// For gemm, and the operations that run on its loops. The row's config takes the machine's caches. Throws
/// input_error for a problem whose plan has no such tasks.
outcome play(const detail::problem& p, const detail::config& tuning, const server& machine,
             play_options wanted = {});

/// The time of one thread, over that of all the cores' worth.
double efficiency(const outcome& alone, const outcome& shared, const server& machine);

/// The least bytes of A and B that a grid with one part for each L3 reads, when each reads its B once and its
/// A once for each `nc` columns.
double best_grid_bytes(const detail::problem& p, int l3s, index_t nc);

}  // namespace pentad::bench
