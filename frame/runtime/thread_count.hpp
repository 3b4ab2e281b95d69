// How many threads a call may use.
#pragma once

namespace pentad::detail {

/// Whatever the number of CPUs.
inline constexpr int largest_team = 1024;

/// The CPUs in the affinity mask when this was first asked.
int usable_cpu_count() noexcept;

/// The process-wide count: the last set_thread_count, else the environment's, else the usable cores.
int thread_count() noexcept;

/// Capped at max_thread_count(). Zero or less restores the default.
void set_thread_count(int threads) noexcept;

/// Four for each usable CPU. No team is ever larger.
int max_thread_count() noexcept;

/// For a call on Pentad's pool: thread_count(), but one inside an OpenMP parallel region.
int threads_for_this_call() noexcept;

}  // namespace pentad::detail
