#include "os/thread_pools.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "os/fork.hpp"
#include "os/loaded_objects.hpp"
#include "os/openmp.hpp"
#include "os/other_blas.hpp"

namespace pentad::os {
namespace {

using std::chrono::steady_clock;

/// It only grows, so it is read without a lock. Add to it under a fork_delay.
template <class Pool>
class pool_list {
public:
    std::span<Pool> all() { return std::span(pools_).first(size_.load(std::memory_order_acquire)); }

    bool has_room_for(const void* telltale) {
        const auto known = std::span(telltales_).first(all().size());
        return known.size() < capacity && std::ranges::count(known, telltale) == 0;
    }

    void add(const void* telltale, const Pool& pool) {
        while (is_growing_.exchange(true, std::memory_order_acquire)) yield_cpu();
        if (has_room_for(telltale)) {
            pools_[size_] = pool;
            telltales_[size_] = telltale;
            ++size_;
        }
        is_growing_.store(false, std::memory_order_release);
    }

private:
    static constexpr std::size_t capacity = 32;

    std::atomic<std::size_t> size_{0};
    std::atomic<bool> is_growing_{false};
    std::array<Pool, capacity> pools_{};
    std::array<const void*, capacity> telltales_{};
};

constinit pool_list<openmp_runtime> openmp_runtimes;
constinit pool_list<other_blas> blas_libraries;

/// Adds what `make` makes of each object that defines one of `telltales` and is new to the list.
template <class Pool, class Make>
void add_new(pool_list<Pool>& list, std::span<const char* const> telltales, Make make) {
    for (definition found; find_next_definition(telltales, found);) {
        if (!list.has_room_for(found.address)) continue;
        // This waits until the object is ready for calls, and then keeps it loaded.
        void* object = dlopen(found.file[0] != '\0' ? found.file.data() : nullptr, RTLD_LAZY | RTLD_NOLOAD);
        if (object != nullptr && dlsym(object, telltales[found.which_name]) != nullptr)
            list.add(found.address, make(object, found));
        dlerror();  // a failure is not the program's business
    }
}

[[gnu::cold, gnu::noinline]] void add_new_pools() {
    if (const openmp_runtime linked = openmp_runtime::linked(); linked.telltale_address() != nullptr)
        openmp_runtimes.add(linked.telltale_address(), linked);
    add_new(openmp_runtimes, {&openmp_runtime::telltale, 1},
            [](void* object, const definition& /*found*/) { return openmp_runtime(object); });
    add_new(blas_libraries, other_blas::telltales, [](void* object, const definition& found) {
        return other_blas(object, found.file.data(), found.which_name);
    });
}

}  // namespace

void look_for_thread_pools() noexcept {
    // Even the count of objects is behind a lock, for which many callers must not queue. No library is loaded
    // and put to use within this time.
    constexpr std::chrono::microseconds interval{50};
    static constinit std::atomic<steady_clock::time_point> due{};
    static constinit std::atomic<std::uint64_t> objects_seen{0};
    const auto now = steady_clock::now();
    if (now < due.load(std::memory_order_acquire)) return;

    const fork_delay no_fork;
    if (!no_fork) return;
    if (const std::uint64_t objects = objects_loaded_so_far(); objects != objects_seen.load()) {
        add_new_pools();
        objects_seen.store(objects);
    }
    due.store(now + interval, std::memory_order_release);
}

bool is_in_parallel_region() noexcept {
    return std::ranges::any_of(openmp_runtimes.all(), &openmp_runtime::is_in_parallel_region);
}

thread_limit within_limits_of_thread_pools(thread_limit limit) noexcept {
    for (const openmp_runtime& runtime : openmp_runtimes.all())
        limit.lower_to({runtime.within_limit(limit.threads), "omp_set_num_threads"});
    for (other_blas& blas : blas_libraries.all())
        limit.lower_to({blas.within_limit(limit.threads), blas.setter()});
    return limit;
}

cpu_set openmp_places_around(const cpu_set& bound) noexcept {
    cpu_set places;
    for (const openmp_runtime& runtime : openmp_runtimes.all()) places |= runtime.places_around(bound);
    return places;
}

}  // namespace pentad::os
