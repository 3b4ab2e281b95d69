// The thread model: how many threads a product pays for, and how it is cut into their tasks.
#pragma once

#include "frame/plan/plan.hpp"

namespace pentad::detail {

struct workload {
    index_t m, n, k;
    double cycles;  // on one thread
    index_t sum_bytes;
    index_t row_unit;  // tasks start at multiples of this
    bool triangle;
    bool copies_a;
    bool can_fold;  // the sums of k blocks can be computed apart from C
    blocksizes limits;
};

/// The threads that `cycles` of work pay for.
int threads_for(double cycles, const resources& r) noexcept;

/// Sets the threads, the split and the task extents of a plan that has its path, its KC and `stage_c`.
void share(plan& how, const workload& work, const resources& r) noexcept;

}  // namespace pentad::detail
