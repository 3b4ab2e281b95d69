// Stands between the library and the C library, to count what it takes and to refuse it.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstddef>

namespace pentad::test {

struct interposed_state {
    std::atomic<bool> refuses_memory{false};   // malloc and mmap
    std::atomic<bool> refuses_threads{false};  // pthread_create
    std::atomic<long> refusals{0};
    std::atomic<long> allocations{0};
    std::atomic<std::size_t> allocated_bytes{0};  // never goes down
    std::atomic<pthread_t> newest_thread{};

    // A thread lingers at either of these points until a fork is under way, so that the two surely meet.
    const char* lingers_at_file = nullptr;  // in dlopen, of a name that holds this
    long lingers_at_allocation = 0;         // when `allocations` reaches this
    std::atomic<bool> is_lingering{false};
};

extern interposed_state interposed;

/// Lingering needs this, after the library is loaded, so that it learns of a fork before the library does.
void watch_forks();

}  // namespace pentad::test
