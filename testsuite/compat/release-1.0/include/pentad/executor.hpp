// Lets Pentad run on a program's own threads. <pentad/executors/...> has adapters for OpenMP and oneTBB.
#pragma once

#include <cstdint>

namespace pentad {

/// A source of threads. Several calls may use one executor at once. The class is closed: it will never gain a
/// virtual function, and later abilities will come as new classes.
class executor {
public:
    /// An invitation to help with one call. It may be copied, run on any thread, run any number of times or
    /// never, and kept for ever: once the call has ended, running it does nothing.
    class job {
    public:
        constexpr job(void (*function)(std::uint64_t) noexcept, std::uint64_t ticket) noexcept
            : function_(function), ticket_(ticket) {}
        void operator()() const noexcept { function_(ticket_); }

    private:
        void (*function_)(std::uint64_t) noexcept;
        std::uint64_t ticket_;
    };

    virtual ~executor() = default;

    /// How many threads could work on a call made from this thread, counting this one.
    virtual int concurrency() const noexcept = 0;

    /// Offers `work` to `threads` threads, counting this one. Either run it on all of them and wait, as a
    /// parallel region does, or queue it for the `threads - 1` others and return at once. Whatever is left
    /// when this returns or throws, the calling thread does itself.
    virtual void run(int threads, job work) = 0;

protected:
    executor() = default;
    executor(const executor&) = default;
    executor(executor&&) = default;
    executor& operator=(const executor&) = default;
    executor& operator=(executor&&) = default;
};

}  // namespace pentad
