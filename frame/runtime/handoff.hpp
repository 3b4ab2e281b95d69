// How long it takes, just now, to hand work to a worker that is awake.
//
// That depends on where the system has put the two threads, which a virtual machine does not show and may
// change at any moment. Across two L3 caches it takes three times as long as within one, and a call of a few
// microseconds is then faster on one thread. So the pool times some of its offers.
#pragma once

#include <atomic>
#include <cstdint>

#include <pentad/types.hpp>

namespace pentad::detail {

/// The clock's nanoseconds modulo 2^32, which fit in a worker's mailbox. Zero is no time.
using clock_stamp = std::uint32_t;

clock_stamp stamp_now() noexcept;

/// The time, for one call in a few, since reading the clock would slow them all.
clock_stamp occasional_stamp() noexcept;

/// What the workers last found. Every threaded call reads it, so it is written only while hand-offs are slow.
/// Races only blur the guess.
class alignas(128) handoff_finding {
public:
    void record(std::uint32_t nanoseconds, clock_stamp when) noexcept;

    /// How many nanoseconds longer than usual a hand-off takes. A finding lapses, because the calls that it
    /// keeps from the pool cannot show that the worker has come closer.
    index_t delay(clock_stamp (*now)() noexcept = stamp_now) noexcept;

private:
    std::atomic<std::uint32_t> delay_{0};
    std::atomic<clock_stamp> found_{0};
};

extern constinit handoff_finding pool_handoffs;

/// One worker's last few hand-offs. An interrupt can delay any of them, so only the fastest counts.
class handoff_timer {
public:
    void note(clock_stamp offered, clock_stamp arrived, handoff_finding& to) noexcept;

private:
    std::uint32_t fastest_ = UINT32_MAX;
    int count_ = 0;
};

}  // namespace pentad::detail
