#include "frame/runtime/thread_count.hpp"

#include <algorithm>
#include <atomic>

#include "config/topology.hpp"
#include "frame/runtime/cpu_share.hpp"
#include "frame/runtime/settings.hpp"
#include "os/control_group.hpp"
#include "os/cpus.hpp"
#include "os/openmp.hpp"

namespace pentad::detail {
namespace {

// Threads that race to fill these caches all find a valid answer, so none takes a lock.
constinit std::atomic<int> known_cpu_count{0};
constinit std::atomic<int> known_default{0};
constinit std::atomic<int> chosen_count{0};

[[gnu::cold]] int find_default() {
    int threads = current_settings().threads;
    if (threads == 0 && usable_cpu_count() > 1) {
        const topology& machine = host_topology();
        threads = fair_thread_count(machine, os::cpu_quota(), local_ranks());
        if (machine.provisional) return std::min(threads, max_thread_count());
    }
    threads = std::clamp(threads, 1, max_thread_count());
    known_default.store(threads, std::memory_order_relaxed);
    return threads;
}

}  // namespace

int usable_cpu_count() noexcept {
    int count = known_cpu_count.load(std::memory_order_relaxed);
    if (count != 0) return count;
    known_cpu_count.compare_exchange_strong(count, static_cast<int>(os::cpus_of_process().count()));
    return known_cpu_count.load();
}

int max_thread_count() noexcept { return std::min(4 * usable_cpu_count(), largest_team); }

int thread_count() noexcept {
    if (const int chosen = chosen_count.load(std::memory_order_relaxed); chosen > 0) return chosen;
    const int known = known_default.load(std::memory_order_relaxed);
    return known > 0 ? known : find_default();
}

void set_thread_count(int threads) noexcept {
    chosen_count.store(std::min(threads, max_thread_count()), std::memory_order_relaxed);
}

int threads_for_this_call() noexcept {
    const int threads = thread_count();
    return threads > 1 && os::is_in_parallel_region() ? 1 : threads;
}

}  // namespace pentad::detail
