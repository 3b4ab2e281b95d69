#include "os/openmp.hpp"

#include <array>
#include <span>

#include "os/shared_object.hpp"
#include "os/thread_flag.hpp"

// Null unless the program has an OpenMP runtime, so Pentad brings in none.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] int omp_in_parallel();
[[gnu::weak]] int omp_get_max_threads();
[[gnu::weak]] int omp_get_num_procs();
[[gnu::weak]] int omp_get_proc_bind();
[[gnu::weak]] int omp_get_num_places();
[[gnu::weak]] int omp_get_place_num_procs(int place);
[[gnu::weak]] void omp_get_place_proc_ids(int place, int* cpus);
[[gnu::weak]] int __kmpc_global_num_threads(void* location);
}
#pragma GCC visibility pop

namespace pentad::os {

openmp_runtime::openmp_runtime(void* shared_object) noexcept {
    const auto find = [&]<class Function>(Function*& function, const char* name) {
        function = reinterpret_cast<Function*>(find_symbol(shared_object, name));
    };
    find(in_parallel_, telltale);
    find(max_threads_, "omp_get_max_threads");
    find(num_procs_, "omp_get_num_procs");
    find(proc_bind_, "omp_get_proc_bind");
    find(num_places_, "omp_get_num_places");
    find(place_num_procs_, "omp_get_place_num_procs");
    find(place_proc_ids_, "omp_get_place_proc_ids");
    find(llvm_thread_count_, "__kmpc_global_num_threads");
}

openmp_runtime openmp_runtime::linked() noexcept {
    openmp_runtime found;
    found.in_parallel_ = omp_in_parallel;
    found.max_threads_ = omp_get_max_threads;
    found.num_procs_ = omp_get_num_procs;
    found.proc_bind_ = omp_get_proc_bind;
    found.num_places_ = omp_get_num_places;
    found.place_num_procs_ = omp_get_place_num_procs;
    found.place_proc_ids_ = omp_get_place_proc_ids;
    found.llvm_thread_count_ = __kmpc_global_num_threads;
    return found;
}

/// GNU's runtime always may. With LLVM's and Intel's, a question has consequences.
bool openmp_runtime::may_be_asked() const noexcept {
    if (llvm_thread_count_ == nullptr) return true;
    // It would start the runtime, which aborts if another copy has started. One that has not can say nothing
    // new.
    if (llvm_thread_count_(nullptr) == 0) return false;

    // A thread's first question also resets its affinity, which is right only if the user asked for binding.
    static constinit thread_flag has_asked;
    if (has_asked.get()) return true;
    if (!has_asked.set(true)) return false;
    const cpu_set own = cpus_of(this_thread());
    if (max_threads_ != nullptr) max_threads_();
    if (!binds_threads()) confine(this_thread(), own);
    return true;
}

bool openmp_runtime::is_in_parallel_region() const noexcept { return may_be_asked() && in_parallel_() != 0; }

int openmp_runtime::within_limit(int threads) const noexcept {
    if (max_threads_ == nullptr || !may_be_asked()) return threads;
    const int limit = max_threads_();
    if (limit < 1 || limit >= threads) return threads;
    // A runtime that was loaded after another had bound the thread sees one place, which is nobody's wish.
    const bool is_its_default = binds_threads() && num_procs_ != nullptr && limit == num_procs_();
    return is_its_default ? threads : limit;
}

cpu_set openmp_runtime::places_around(const cpu_set& bound) const noexcept {
    const bool knows_places =
        num_places_ != nullptr && place_num_procs_ != nullptr && place_proc_ids_ != nullptr;
    if (!knows_places || !may_be_asked() || !binds_threads()) return {};
    cpu_set all;
    bool is_a_place = false;
    std::array<int, most_cpus> listed;
    for (int place = num_places_(); place-- > 0;) {
        const auto count = static_cast<std::size_t>(place_num_procs_(place));
        if (count > listed.size()) continue;
        place_proc_ids_(place, listed.data());
        cpu_set cpus;
        for (const int cpu : std::span(listed).first(count))
            cpus[static_cast<std::size_t>(cpu) % most_cpus] = true;
        is_a_place = is_a_place || cpus == bound;
        all |= cpus;
    }
    return is_a_place ? all : cpu_set{};
}

}  // namespace pentad::os
