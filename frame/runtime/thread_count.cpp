#include "frame/runtime/thread_count.hpp"

#include <algorithm>
#include <atomic>

#include "config/topology.hpp"
#include "frame/runtime/cpu_share.hpp"
#include "frame/runtime/settings.hpp"
#include "os/control_group.hpp"
#include "os/cpus.hpp"
#include "os/thread_pools.hpp"

namespace pentad::detail {
namespace {

using os::thread_limit;

// Threads that race to fill these caches all find a valid answer, so none takes a lock.
constinit std::atomic<int> known_cpu_count{0};
constinit std::atomic<int> known_default{0};
constinit std::atomic<const char*> known_default_source{""};
constinit std::atomic<int> chosen_count{0};

thread_limit share_of(const topology& machine) {
    const int ranks = local_ranks();
    thread_limit share{fair_thread_count(machine, std::nullopt, 1), "the usable cores"};
    share.lower_to({fair_thread_count(machine, std::nullopt, ranks), "the MPI ranks on this node"});
    share.lower_to({fair_thread_count(machine, os::cpu_quota(), ranks), "the cgroup's CPU quota"});
    return share;
}

[[gnu::cold]] thread_limit find_default() {
    const settings& read = current_settings();
    thread_limit found{read.threads, "PENTAD_NUM_THREADS"};
    bool is_final = true;
    if (found.threads == 0) {
        found = read.foreign_threads.lowest;
        found.lower_to({read.foreign_threads.openmp, "OMP_NUM_THREADS"});
        if (read.foreign_threads.openmp == 0 && usable_cpu_count() == 1)
            found.lower_to({1, "the usable cores"});
        if (read.foreign_threads.openmp == 0 && found.threads != 1) {
            const topology& machine = host_topology();
            found.lower_to(share_of(machine));
            is_final = !machine.provisional;
        }
    }
    found.threads = std::min(found.threads, max_thread_count());
    if (is_final) {
        known_default_source.store(found.source, std::memory_order_relaxed);
        known_default.store(found.threads, std::memory_order_release);
    }
    return found;
}

thread_limit standing_limit() {
    if (const int chosen = chosen_count.load(std::memory_order_relaxed); chosen > 0)
        return {chosen, "set_num_threads"};
    const int known = known_default.load(std::memory_order_acquire);
    return known > 0 ? thread_limit{known, known_default_source.load(std::memory_order_relaxed)}
                     : find_default();
}

/// If the count is more than one, the other thread pools have been looked for.
thread_limit present_limit() {
    const thread_limit standing = standing_limit();
    if (standing.threads == 1) return standing;
    os::look_for_thread_pools();
    const bool is_own_setting =
        chosen_count.load(std::memory_order_relaxed) > 0 || current_settings().threads > 0;
    return is_own_setting ? standing : os::within_limits_of_thread_pools(standing);
}

}  // namespace

int usable_cpu_count() noexcept {
    int count = known_cpu_count.load(std::memory_order_relaxed);
    if (count != 0) return count;
    known_cpu_count.compare_exchange_strong(count, static_cast<int>(os::cpus_of_process().count()));
    return known_cpu_count.load();
}

int max_thread_count() noexcept { return std::min(4 * usable_cpu_count(), largest_team); }

int standing_thread_count() noexcept { return standing_limit().threads; }

int thread_count() noexcept { return present_limit().threads; }

const char* thread_count_source() noexcept { return present_limit().source; }

void set_thread_count(int threads) noexcept {
    chosen_count.store(std::min(threads, max_thread_count()), std::memory_order_relaxed);
}

int threads_for_this_call() noexcept {
    const int threads = thread_count();
    return threads > 1 && os::is_in_parallel_region() ? 1 : threads;
}

}  // namespace pentad::detail
