// How a thread waits: it spins for as long as that is cheaper than being woken, and then sleeps.
#pragma once

#include <algorithm>
#include <chrono>

#include "config/processor.hpp"
#include "frame/runtime/thread_count.hpp"

namespace pentad::detail {

using std::chrono::microseconds;
using std::chrono::steady_clock;

/// How long a member of a team of this size spins.
inline microseconds patience(int threads) noexcept {
    // With too few CPUs, a spinning thread may be keeping one from the thread that it waits for.
    if (threads > usable_cpu_count()) return microseconds{0};
    constexpr microseconds for_one_thread{250};
    constexpr microseconds for_whole_team{12'000};
    return std::min(for_one_thread, for_whole_team / threads);
}

/// Whether `ready()` came true within about `limit`.
template <class Predicate>
bool spin_until(Predicate ready, microseconds limit) noexcept {
    const auto spin_a_microsecond = [&] {
        for (int spins = 0; spins < 64; ++spins) {
            if (ready()) return true;
            relax_while_spinning();
        }
        return false;
    };
    if (spin_a_microsecond()) return true;
    for (const auto deadline = steady_clock::now() + limit; steady_clock::now() < deadline;) {
        if (spin_a_microsecond()) return true;
    }
    return false;
}

}  // namespace pentad::detail
