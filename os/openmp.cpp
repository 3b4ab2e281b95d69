#include "os/openmp.hpp"

#include <dlfcn.h>

#include <atomic>
#include <initializer_list>

#include "os/fork.hpp"

// Null unless the program has an OpenMP runtime, so Pentad brings in none.
extern "C" [[gnu::weak, gnu::visibility("default")]] int omp_in_parallel();

namespace pentad::os {
namespace {

using openmp_query = int (*)();
constinit std::atomic<openmp_query> known_openmp_query{nullptr};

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

}  // namespace

bool is_in_parallel_region() noexcept {
    openmp_query query = known_openmp_query.load(std::memory_order_acquire);
    if (query == nullptr) {
        const fork_delay no_fork;
        if (!no_fork) return false;
        query = find_openmp_query();
        known_openmp_query.store(query, std::memory_order_release);
    }
    return query() != 0;
}

}  // namespace pentad::os
