// One OpenMP runtime that the program has loaded.
#pragma once

#include "os/cpus.hpp"

namespace pentad::os {

class openmp_runtime {
public:
    /// Every runtime defines this.
    static constexpr const char* telltale = "omp_in_parallel";

    openmp_runtime() = default;
    explicit openmp_runtime(void* shared_object) noexcept;

    /// The one that the program was linked with, perhaps statically. Its telltale_address is null if there is
    /// none.
    static openmp_runtime linked() noexcept;

    const void* telltale_address() const noexcept { return reinterpret_cast<const void*>(in_parallel_); }

    bool is_in_parallel_region() const noexcept;

    /// `threads`, or fewer if the program has asked for fewer on this thread.
    int within_limit(int threads) const noexcept;

    /// All of its places, if it binds threads and `bound` is one of them. Otherwise empty.
    cpu_set places_around(const cpu_set& bound) const noexcept;

private:
    using query = int (*)();

    bool may_be_asked() const noexcept;
    bool binds_threads() const noexcept { return proc_bind_ != nullptr && proc_bind_() != 0; }

    // Any but the first may be null.
    query in_parallel_ = nullptr, max_threads_ = nullptr, num_procs_ = nullptr, proc_bind_ = nullptr;
    query num_places_ = nullptr;
    int (*place_num_procs_)(int place) = nullptr;
    void (*place_proc_ids_)(int place, int* cpus) = nullptr;
    int (*llvm_thread_count_)(void* location) = nullptr;
};

}  // namespace pentad::os
