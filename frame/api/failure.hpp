// Inside the library errors are thrown. At its edge they become a status, if the caller gave one.
#pragma once

#include <pentad/error.hpp>

#include "frame/api/text_line.hpp"

namespace pentad::detail {

[[noreturn, gnu::cold]] void fail(errc code, std::initializer_list<text_piece> message);

/// Carries what the program's own code threw to the library's edge, so that it is not taken for Pentad's.
struct callback_exception {
    std::exception_ptr thrown;
};

/// Runs code that may call the program's.
template <class Body>
auto calling_back(const Body& body) -> decltype(body()) {
    try {
        return body();
    } catch (...) {
        if (!std::current_exception()) throw;  // the thread is being cancelled
        throw callback_exception{std::current_exception()};
    }
}

/// From inside a handler: writes the exception to `outcome`, or throws it on when that is null.
[[gnu::cold]] void report_exception(status* outcome);

inline void report_success(status* outcome) noexcept {
    if (outcome == nullptr) return;
    outcome->code = errc::ok;
    outcome->message[0] = '\0';
}

/// Returns what `body` does, or an empty value after an error that went to `outcome`.
template <class Body>
[[gnu::always_inline]] inline auto reporting_to(status* outcome, const Body& body) -> decltype(body()) {
    report_success(outcome);
    try {
        return body();
    } catch (...) {
        report_exception(outcome);
        return decltype(body())();
    }
}

}  // namespace pentad::detail
