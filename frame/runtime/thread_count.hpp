// How many threads a call may use.
#pragma once

namespace pentad::detail {

/// Whatever the number of CPUs.
inline constexpr int largest_team = 1024;

/// The CPUs that the process had when this was first asked.
int usable_cpu_count() noexcept;

/// The process-wide count: the last set_thread_count, else the environment's, else a share of the usable
/// cores.
int standing_thread_count() noexcept;

/// The same, but unless it is Pentad's own setting, no more than this thread has asked of OpenMP or another
/// BLAS.
int thread_count() noexcept;

/// What decided thread_count(), for people: a variable such as "OPENBLAS_NUM_THREADS", a function such as
/// "omp_set_num_threads", or a phrase such as "the usable cores". It completes "2 threads, from ...".
const char* thread_count_source() noexcept;

/// Capped at max_thread_count(). Zero or less restores the default.
void set_thread_count(int threads) noexcept;

/// Four for each usable CPU. No team is ever larger.
int max_thread_count() noexcept;

/// For a call on Pentad's pool: thread_count(), but one inside an OpenMP parallel region.
int threads_for_this_call() noexcept;

}  // namespace pentad::detail
