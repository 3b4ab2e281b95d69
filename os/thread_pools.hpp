// What the program has told its other thread pools: OpenMP runtimes, OpenBLAS and MKL.
//
// A program limits its BLAS through them, and Pentad stands in for that BLAS. There may be several, loaded at
// any time and under any name. Pentad links none and replaces none of their functions: it finds them, and
// asks them on each call that could use threads. The price: such a call reads the clock and calls into each,
// and the call that finds one waits for the dynamic linker and keeps that library loaded.
#pragma once

#include "os/cpus.hpp"
#include "os/thread_limit.hpp"

namespace pentad::os {

/// Finds those that have been loaded since the last look. The functions below know only of these.
void look_for_thread_pools() noexcept;

bool is_in_parallel_region() noexcept;

/// `limit`, or the lowest count below it that the program has given to one of them, for this thread.
thread_limit within_limits_of_thread_pools(thread_limit limit) noexcept;

/// If `bound` is one of the places to which an OpenMP runtime binds its threads, then all of those places.
/// Otherwise empty.
cpu_set openmp_places_around(const cpu_set& bound) noexcept;

}  // namespace pentad::os
