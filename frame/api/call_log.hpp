// PENTAD_VERBOSE: one line for each call. docs/settings.md gives the format.
#pragma once

#include <string_view>

#include "frame/plan/plan.hpp"
#include "frame/providers/blas_form.hpp"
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
    served(const provider& outside) noexcept : by(&outside) {}
};

index_t nanoseconds_now() noexcept;

inline constexpr index_t not_a_batch = -1;

/// `line` ends with its newline.
void write_log_line(std::string_view line) noexcept;

void write_log(std::string_view prefix, const blas_form& shape, const served& outcome, index_t nanoseconds,
               index_t batch_count) noexcept;

/// Runs `call`, which returns who served it. `shape` gives a request, and is called only for the log.
template <class Element, class Shape, class Call>
[[gnu::always_inline]] inline void logged(bool logs, const Shape& shape, const Call& call,
                                          index_t batch_count = not_a_batch) {
    const index_t start = logs ? nanoseconds_now() : 0;
    const served outcome = call();
    if (!logs) [[likely]]
        return;
    const index_t elapsed = nanoseconds_now() - start;
    write_log(blas_prefix<Element>, as_blas_form(shape()), outcome, elapsed, batch_count);
}

}  // namespace pentad::detail
