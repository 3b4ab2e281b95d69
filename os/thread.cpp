#include "os/thread.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <climits>
#include <csignal>
#include <initializer_list>

namespace pentad::os {
namespace {

/// A fault must still reach the program's handler: if its signal is blocked, it kills the process.
sigset_t all_signals_but_faults() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS}) sigdelset(&signals, fault);
    return signals;
}

}  // namespace

thread_id this_thread() noexcept { return std::bit_cast<thread_id>(pthread_self()); }

// The C library has gettid only from glibc 2.30.
int system_wide_thread_id() noexcept { return static_cast<int>(syscall(SYS_gettid)); }

std::optional<thread_id> start_thread(void* (*body)(void*), void* argument) noexcept {
    // The thread inherits the mask, so there is no moment at which it could take a signal.
    const sigset_t blocked = all_signals_but_faults();
    sigset_t callers_signals;
    pthread_sigmask(SIG_BLOCK, &blocked, &callers_signals);
    pthread_t thread{};
    const bool started = pthread_create(&thread, nullptr, body, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &callers_signals, nullptr);
    return started ? std::optional(std::bit_cast<thread_id>(thread)) : std::nullopt;
}

void join(thread_id thread) noexcept { pthread_join(std::bit_cast<pthread_t>(thread), nullptr); }

void name_this_thread(const char* name) noexcept { pthread_setname_np(pthread_self(), name); }

void yield_cpu() noexcept { sched_yield(); }

void sleep_for_microseconds(unsigned count) noexcept { usleep(count); }

void sleep_on_word(const void* word, std::uint32_t value) noexcept {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nullptr);
}

void wake_sleepers_on_word(const void* word) noexcept {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

}  // namespace pentad::os
