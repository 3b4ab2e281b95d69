#include "os/other_blas.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <string_view>

#include "os/shared_object.hpp"

namespace pentad::os {
namespace {

using query = int (*)();

/// Calls the function that has `subject` where `telltale` has "num_threads". Zero if there is none.
int ask_openblas(void* shared_object, std::string_view telltale, const char* subject) {
    constexpr std::string_view replaced = "num_threads";
    const std::size_t start = telltale.find(replaced);
    std::array<char, 64> name{};
    auto* end = std::ranges::copy(telltale.substr(0, start), name.data()).out;
    end = std::ranges::copy(std::string_view(subject), end).out;
    std::ranges::copy(telltale.substr(start + replaced.size()), end);
    const auto function = reinterpret_cast<query>(find_symbol(shared_object, name.data()));
    return function != nullptr ? function() : 0;
}

}  // namespace

other_blas::other_blas(void* shared_object, const char* file, std::size_t which_telltale) noexcept {
    const std::string_view telltale = telltales[which_telltale];
    bool has_own_threads = false;
    if (telltale.starts_with("mkl")) {
        setter_ = "mkl_set_num_threads";
        has_own_threads = std::string_view(file).find("mkl_sequential") == std::string_view::npos;
        usual_ = INT_MAX;
    } else {
        setter_ = "openblas_set_num_threads";
        // A build for OpenMP passes its count on to that runtime, and its own copy goes stale.
        constexpr int uses_pthreads = 1;
        has_own_threads = ask_openblas(shared_object, telltale, "parallel") == uses_pthreads;
        // Unasked, it takes the CPUs of a thread that may be pinned, and some builds take no more than this.
        constexpr int lowest_built_in_cap = 64;
        usual_ = std::min(ask_openblas(shared_object, telltale, "num_procs"), lowest_built_in_cap);
    }
    if (has_own_threads)
        count_ = reinterpret_cast<query>(find_symbol(shared_object, telltales[which_telltale]));
}

int other_blas::within_limit(int threads) noexcept {
    if (count_ == nullptr) return threads;
    const int count = count_();
    const std::atomic_ref usual(usual_);
    const int highest = usual.load(std::memory_order_relaxed);
    if (count > highest) usual.store(count, std::memory_order_relaxed);
    return count >= 1 && count < highest ? std::min(count, threads) : threads;
}

}  // namespace pentad::os
