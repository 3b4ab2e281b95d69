#include "frame/runtime/thread_count.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>

#include "config/fork_delay.hpp"
#include "config/topology.hpp"
#include "frame/runtime/cpu_share.hpp"
#include "frame/runtime/settings.hpp"

// Null unless the program has an OpenMP runtime, so Pentad brings in none.
extern "C" [[gnu::weak, gnu::visibility("default")]] int omp_in_parallel();

namespace pentad::detail {
namespace {

// Threads that race to fill these caches all find a valid answer, so none takes a lock.
constinit std::atomic<int> known_cpu_count{0};
constinit std::atomic<int> known_default{0};
constinit std::atomic<int> chosen_count{0};

using openmp_query = int (*)();
constinit std::atomic<openmp_query> known_openmp_query{nullptr};

[[gnu::cold]] int find_default() {
    int threads = current_settings().threads;
    if (threads == 0 && usable_cpu_count() > 1) {
        const topology& machine = host_topology();
        threads = fair_thread_count(machine, cgroup_cpu_quota(), local_ranks());
        if (machine.provisional) return std::min(threads, max_thread_count());
    }
    threads = std::clamp(threads, 1, max_thread_count());
    known_default.store(threads, std::memory_order_relaxed);
    return threads;
}

[[gnu::cold]] openmp_query find_openmp_query() {
    if (omp_in_parallel != nullptr) return omp_in_parallel;
    // A runtime that came with a plugin, such as a Python extension, is outside the global scope.
    for (const char* runtime : {"libgomp.so.1", "libomp.so.5", "libomp.so", "libiomp5.so"}) {
        void* handle = dlopen(runtime, RTLD_LAZY | RTLD_NOLOAD);
        void* query = handle != nullptr ? dlsym(handle, "omp_in_parallel") : nullptr;
        if (query != nullptr) return reinterpret_cast<openmp_query>(query);
    }
    dlerror();  // the failure is not the program's business
    return [] { return 0; };
}

bool is_in_parallel_region() {
    openmp_query query = known_openmp_query.load(std::memory_order_acquire);
    if (query == nullptr) {
        const fork_delay no_fork;
        if (!no_fork) return false;
        query = find_openmp_query();
        known_openmp_query.store(query, std::memory_order_release);
    }
    return query() != 0;
}

}  // namespace

int usable_cpu_count() noexcept {
    int count = known_cpu_count.load(std::memory_order_relaxed);
    if (count != 0) return count;
    const cpu_set_t mask = usable_cpus();
    known_cpu_count.compare_exchange_strong(count, CPU_COUNT(&mask));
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
    return threads > 1 && is_in_parallel_region() ? 1 : threads;
}

}  // namespace pentad::detail
