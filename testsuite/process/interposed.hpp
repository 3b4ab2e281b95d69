// Stands between the library and the C library, to count what it takes and to refuse it.
#pragma once

#include <atomic>
#include <cstddef>

namespace pentad::test {

struct interposed_state {
    std::atomic<bool> refuses_memory{false};   // malloc and mmap
    std::atomic<bool> refuses_threads{false};  // pthread_create
    std::atomic<long> refusals{0};
    std::atomic<long> allocations{0};
    std::atomic<std::size_t> allocated_bytes{0};  // never goes down
    const char* root = nullptr;                   // open looks here first
    const char* slow_file = nullptr;              // dlopen lingers over a name that holds this
    std::atomic<bool> is_lingering{false};
};

extern interposed_state interposed;

}  // namespace pentad::test
