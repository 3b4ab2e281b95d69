// PENTAD_VERBOSE: one line for each call. docs/settings.md gives the format.
#pragma once

#include <string_view>

#include "frame/plan/plan.hpp"
#include "frame/providers/choice.hpp"

namespace pentad::detail {

bool log_is_on() noexcept;

/// Who served a call, and how.
struct served {
    const provider* by = nullptr;  // null for the built-in engine
    path route = path::scale;
    int threads = 0;

    served() = default;
    served(const plan& how) noexcept : route(how.route), threads(how.threads) {}
    served(const plan& how, path taken) noexcept : route(taken), threads(how.threads) {}
    served(const provider& outside) noexcept : by(&outside) {}
};

/// A call as BLAS would state it.
struct logged_call {
    std::array<std::string_view, 3> name = {};  // in pieces
    std::array<char, 5> flags = {};
    index_t m = 0, n = 0, k = 0;
    const char* note = nullptr;  // ends the line, with the number `noted`
    index_t noted = 0;
};

index_t nanoseconds_now() noexcept;

void write_log(const problem& p, const served& outcome, index_t nanoseconds) noexcept;
void write_log(const logged_call& call, const served& outcome, index_t nanoseconds) noexcept;

/// `line` ends with its newline.
void write_log_line(std::string_view line) noexcept;

}  // namespace pentad::detail
