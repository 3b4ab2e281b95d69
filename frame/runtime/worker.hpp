// One thread of the pool, and the mailbox through which a caller hands it work.
#pragma once

#include <atomic>
#include <cstdint>

#include "frame/runtime/team.hpp"
#include "frame/runtime/waiting.hpp"
#include "os/thread.hpp"

namespace pentad::detail {

struct assignment {
    team_work work = nullptr;  // null tells the thread to end
    void* state = nullptr;
    int member = 0;
    int threads = 0;
    int callers_cpu = 0;
    std::uint32_t fp_control = 0;
};

/// All in one cache line, so a hand-off and its answer move nothing else. (Aligned to two, because lines are
/// fetched in pairs.) A caller owns the worker from a successful `try_reserve` until `try_withdraw` or
/// `join`.
class alignas(128) worker {
public:
    /// Whether an offer would first have to wake or create the thread.
    bool is_dormant() const noexcept { return awake_.load(std::memory_order_relaxed) == 0; }

    /// Fails if another caller has the worker, or if its thread cannot be started.
    bool try_reserve() noexcept;

    void offer(const assignment& job) noexcept;

    /// Takes the offer back, unless the worker has begun.
    bool try_withdraw() noexcept;

    /// Waits for work that has begun, and returns the floating-point flags that it raised.
    std::uint32_t join(microseconds spin_limit) noexcept;

    /// Ends the thread, unless a caller has the worker. The next caller starts another.
    void retire() noexcept;

    /// In the child of a fork, where the thread does not exist.
    void forget_thread() noexcept;

private:
    enum class phase : std::uint32_t { absent, idle, reserved, offered, running, awaited, done };

    bool start_thread() noexcept;
    void wake(int callers_cpu) noexcept;
    bool spin_for_offer(microseconds limit) const noexcept;
    void sleep() noexcept;
    void serve() noexcept;

    std::atomic<phase> phase_{phase::absent};
    std::atomic<std::uint32_t> awake_{0};
    assignment job_;
    std::uint32_t fp_flags_ = 0;
    os::thread_id thread_ = {};
};

}  // namespace pentad::detail
