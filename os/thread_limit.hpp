// A number of threads, and who asked for it.
#pragma once

namespace pentad::os {

struct thread_limit {
    int threads = 0;          // zero if nobody did
    const char* source = "";  // a variable, a function or a phrase, for people

    /// Becomes the other if that is lower. Of equal ones, the first stays.
    constexpr void lower_to(const thread_limit& other) noexcept {
        if (other.threads > 0 && (threads == 0 || other.threads < threads)) *this = other;
    }
};

}  // namespace pentad::os
