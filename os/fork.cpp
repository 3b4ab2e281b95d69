#include "os/fork.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>

namespace pentad::os {
namespace {

constinit std::atomic<int> delays{0};
constinit std::atomic<int> forks_under_way{0};

/// Not for ever, since the waiting thread may hold a lock that the others need.
bool wait_for_none(const std::atomic<int>& others) {
    for (int milliseconds = 0; milliseconds < 2000; ++milliseconds) {
        if (others.load() <= 0) return true;
        usleep(1000);
    }
    return false;
}

void before_fork() {
    forks_under_way.fetch_add(1);
    wait_for_none(delays);
}

void in_parent() { forks_under_way.fetch_sub(1); }

void in_child() {
    forks_under_way.store(0);
    delays.store(0);
}

/// Also at load time, since a fork that is already under way does not see new handlers.
[[gnu::constructor]] void register_handlers() {
    static constinit pthread_once_t registered = PTHREAD_ONCE_INIT;
    pthread_once(&registered, [] { pthread_atfork(before_fork, in_parent, in_child); });
}

}  // namespace

int process_id() noexcept { return getpid(); }

void call_in_each_child(void (*handler)()) noexcept { pthread_atfork(nullptr, nullptr, handler); }

fork_delay::fork_delay() noexcept {
    register_handlers();
    delays.fetch_add(1);
    holds_ = forks_under_way.load() == 0;
}

fork_delay::~fork_delay() { delays.fetch_sub(1); }

bool wait_for_forks() noexcept { return wait_for_none(forks_under_way); }

}  // namespace pentad::os
