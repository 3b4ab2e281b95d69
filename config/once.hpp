// A lock and a one-time initialiser that survive fork. With std::mutex or a function-local static, a child
// would wait for ever on a thread that exists only in its parent.
#pragma once

#include <atomic>
#include <mutex>

#include "os/fork.hpp"
#include "os/thread.hpp"

namespace pentad::detail {

/// For rare use: waiters poll. A child takes it over from its parent's threads, so what it guards must make
/// sense when abandoned half-way.
class fork_safe_mutex {
public:
    void lock() noexcept {
        constexpr unsigned poll_interval = 50;
        const int self = os::process_id();
        while (holder_.exchange(self, std::memory_order_acquire) == self)
            os::sleep_for_microseconds(poll_interval);
    }
    void unlock() noexcept { holder_.store(0, std::memory_order_release); }

private:
    std::atomic<int> holder_{0};
};

class once_flag {
public:
    /// Returns once `initialise` has run to its end. A child starts it afresh if the fork interrupted it.
    template <class Function>
    void call(Function initialise) {
        if (done_.load(std::memory_order_acquire)) return;
        const std::lock_guard guard(mutex_);
        if (done_.load(std::memory_order_acquire)) return;
        initialise();
        done_.store(true, std::memory_order_release);
    }

private:
    std::atomic<bool> done_{false};
    fork_safe_mutex mutex_;
};

}  // namespace pentad::detail
