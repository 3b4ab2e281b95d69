// One thread of the pool, and the mailbox through which it is invited into a team.
#pragma once

#include <atomic>
#include <cstdint>

#include "frame/runtime/gate.hpp"
#include "frame/runtime/handoff.hpp"

namespace pentad::detail {

struct invitation {
    gate::ticket ticket = 0;    // zero tells the thread to end
    member_range members = {};  // the worker is the first, and invites the rest
    int threads = 0;            // in the team
    int senders_cpu = 0;
    bool brief = false;
    clock_stamp sent = 0;  // if the worker is to time its arrival
};

/// Invites idle workers to be these members, and has them invite each other. The pool defines it.
void recruit(const invitation& to) noexcept;

/// All in one cache line, so a hand-off moves nothing else. (Aligned to two, because lines are fetched in
/// pairs.)
class alignas(128) worker {
public:
    /// Whether an offer would first have to wake or create the thread.
    bool is_dormant() const noexcept { return awake_.load(std::memory_order_relaxed) == 0; }

    /// Fails if the worker is busy, or if its thread cannot be started. Nobody waits for it to take the offer
    /// up.
    bool try_offer(const invitation& to) noexcept;

    bool is_this_thread() const noexcept {
        return self_.load(std::memory_order_relaxed) == os::this_thread();
    }

    /// On its own thread: whether a team with two workers fewer than its own wants more.
    bool is_called_away() noexcept;

    /// Ends the thread, unless it is at work. The next offer starts another.
    void retire() noexcept;

    /// In the child of a fork, where the thread does not exist.
    void forget_thread() noexcept;

private:
    enum class phase : std::uint8_t { absent, idle, reserved, offered, arriving, working };

    bool try_reserve() noexcept;
    bool start_thread() noexcept;
    void wake() noexcept;
    bool spin_for_work(microseconds limit) const noexcept;
    void sleep() noexcept;
    void serve() noexcept;
    /// Returns the size of the team.
    int visit(gate::ticket ticket, int wanted_seat) noexcept;

    std::atomic<phase> phase_{phase::absent};
    std::atomic<bool> is_steered_{false};  // another thread has narrowed its affinity
    bool called_away_ = false;
    std::atomic<std::uint32_t> awake_{0};
    invitation offered_;
    os::thread_id thread_ = {};
    std::atomic<os::thread_id> self_ = {};  // the same, once the thread runs
    gate* inside_ = nullptr;
};

}  // namespace pentad::detail
