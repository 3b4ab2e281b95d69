// Inside the library errors are thrown. At its edge they become a status, if the caller gave one.
#pragma once

#include <pentad/error.hpp>

#include "frame/api/text_line.hpp"

namespace pentad::detail {

[[noreturn, gnu::cold]] void fail(errc code, std::initializer_list<text_piece> message);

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
