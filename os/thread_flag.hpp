// A bool for each thread. Not a thread_local: in a library that came by dlopen, its first use allocates and
// aborts if it cannot, and the initial-exec model can make the dlopen itself fail.
#pragma once

#include <atomic>
#include <cstdint>

namespace pentad::os {

/// For static storage. It starts as false.
class thread_flag {
public:
    bool get() const noexcept;

    /// Whether this thread has room for the flag. Once it has, it always will.
    bool is_usable() noexcept { return set(get()); }

    /// False, with nothing done, unless the flag is usable.
    bool set(bool value) noexcept;

private:
    static constexpr std::int64_t no_key = -1;
    std::atomic<std::int64_t> key_{no_key};
};

}  // namespace pentad::os
