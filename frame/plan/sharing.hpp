// The thread model: how many threads a product pays for, and how it is cut into their tasks.
#pragma once

#include "frame/plan/shape.hpp"

namespace pentad::detail {

/// The threads that `cycles` of work pay for.
int threads_for(index_t cycles, const resources& r) noexcept;

/// Whether they are over sooner than a sleeping thread wakes.
inline bool is_brief(index_t cycles, const resources& r) noexcept {
    return cycles < r.tuning->planner.wake_cycles && !r.forced.all_threads;
}

/// The work that repays a task of its own. The more threads there are, the likelier it is that all would wait
/// for a slow one.
inline index_t cycles_per_task(const thresholds& t, int threads) noexcept {
    return std::max(t.cycles_per_task / std::max(threads / 2, 1),
                    std::min(t.cycles_per_task, t.cycles_per_cheap_task));
}

/// Sets the threads, the split and the task extents of a plan that has its path, KC, cycles and `stage_c`.
void share(plan& how, const shape& s) noexcept;

}  // namespace pentad::detail
