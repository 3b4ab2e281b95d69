// Starting threads, telling them apart, and putting them to sleep.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace pentad::os {

/// An address that is the thread's own while it lives. A later thread may get the same.
enum class thread_id : std::uintptr_t {};

thread_id this_thread() noexcept;

/// Never zero. It costs a system call, but the child of a fork never gets one of its parent's.
int system_wide_thread_id() noexcept;

/// A thread that takes no signal but those of its own faults. Empty if none can be started.
std::optional<thread_id> start_thread(void* (*body)(void*), void* argument) noexcept;

/// Waits for a thread from start_thread to end, and frees what it had.
void join(thread_id thread) noexcept;

/// For debuggers and `top`.
void name_this_thread(const char* name) noexcept;

/// Lets any other thread that wants this CPU have it.
void yield_cpu() noexcept;

void sleep_for_microseconds(unsigned count) noexcept;

// Not std::atomic's wait and notify, which spin in their own way and count waiters in a table that a fork
// leaves stale.

void sleep_on_word(const void* word, std::uint32_t value) noexcept;
void wake_sleepers_on_word(const void* word) noexcept;

/// Returns at once if `word` is not `value`, and sometimes for no reason.
template <class T>
void sleep_while(const std::atomic<T>& word, T value) noexcept {
    static_assert(sizeof word == sizeof(std::uint32_t));
    sleep_on_word(&word, static_cast<std::uint32_t>(value));
}

template <class T>
void wake_all(const std::atomic<T>& word) noexcept {
    wake_sleepers_on_word(&word);
}

}  // namespace pentad::os
