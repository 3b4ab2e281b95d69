#include "frame/runtime/handoff.hpp"

#include <algorithm>
#include <chrono>

namespace pentad::detail {

constinit handoff_finding pool_handoffs;

clock_stamp stamp_now() noexcept {
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    return static_cast<clock_stamp>(now.count()) | 1U;
}

clock_stamp occasional_stamp() noexcept {
    constexpr unsigned interval = 4;
    alignas(128) static constinit std::atomic<unsigned> calls{0};
    const unsigned number = calls.load(std::memory_order_relaxed);
    calls.store(number + 1, std::memory_order_relaxed);
    return number % interval == 0 ? stamp_now() : 0;
}

void handoff_finding::record(std::uint32_t nanoseconds, clock_stamp when) noexcept {
    constexpr std::uint32_t usual = 100;  // which the planner's other thresholds allow for
    // Anything longer comes from a busy machine, and not from the distance between its cores.
    constexpr std::uint32_t longest = 600;
    const std::uint32_t delay = nanoseconds > 2 * usual ? std::min(nanoseconds, longest) - usual : 0;
    if (delay == 0 && delay_.load(std::memory_order_relaxed) == 0) return;
    found_.store(when, std::memory_order_relaxed);
    delay_.store(delay, std::memory_order_relaxed);
}

index_t handoff_finding::delay(clock_stamp (*now)() noexcept) noexcept {
    constexpr std::uint32_t lasts_nanoseconds = 10'000'000;
    const std::uint32_t delay = delay_.load(std::memory_order_relaxed);
    if (delay == 0) return 0;
    const clock_stamp found = found_.load(std::memory_order_relaxed);
    if (now() - found < lasts_nanoseconds) return delay;
    delay_.store(0, std::memory_order_relaxed);
    return 0;
}

void handoff_timer::note(clock_stamp offered, clock_stamp arrived, handoff_finding& to) noexcept {
    constexpr int in_a_row = 3;
    fastest_ = std::min(fastest_, arrived - offered);
    if (++count_ < in_a_row) return;
    to.record(fastest_, arrived);
    *this = {};
}

}  // namespace pentad::detail
