// One thread's share of a job, on whichever loops its plan names.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

/// Where one thread's regions come from. Between regions it may point the job at other operands.
template <class Sum>
struct region_source {
    bool (*next)(void* state, region<Sum>& task);
    void* state;
    bool one_task;  // the regions are a single task, so hints run on from one into the next
};

/// Computes regions until there are no more, in buffers taken from `memory`. With a null source it only takes
/// them.
template <class Sum>
void compute_regions(const job<Sum>& work, arena& memory, const region_source<Sum>* source) noexcept;

template <class Sum, class Next>
void compute_regions(const job<Sum>& work, std::byte* memory, bool one_task, Next next) noexcept {
    const region_source<Sum> source{
        [](void* state, region<Sum>& task) { return (*static_cast<Next*>(state))(task); }, &next, one_task};
    arena buffers(memory);
    compute_regions(work, buffers, &source);
}

template <class Sum>
index_t bytes_per_thread(const job<Sum>& work) noexcept {
    arena sizes;
    compute_regions<Sum>(work, sizes, nullptr);
    return static_cast<index_t>(sizes.used());
}

}  // namespace pentad::detail
