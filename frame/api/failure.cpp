#include "frame/api/failure.hpp"

#include <new>

#include "config/registry.hpp"

namespace pentad {

const char* error::what() const noexcept { return cause_.message; }

namespace detail {
namespace {

status make_status(errc code, std::initializer_list<text_piece> message) noexcept {
    status made = {.code = code};
    text_line(message).view().copy(made.message, sizeof(made.message) - 1);
    return made;
}

/// Gives the library's other exceptions the public type.
[[noreturn]] void rethrow_as_public() {
    try {
        throw;
    } catch (const config_error& e) {
        const bool is_invalid = e.why() == config_error::cause::invalid_value;
        fail(is_invalid ? errc::invalid_argument : errc::unavailable, {e.what()});
    } catch (const std::bad_alloc&) {
        fail(errc::out_of_memory, {"there is not enough memory"});
    }
}

void report_callback_failure(const std::exception_ptr& thrown, status* outcome) {
    if (outcome == nullptr) std::rethrow_exception(thrown);
    try {
        std::rethrow_exception(thrown);
    } catch (const std::exception& e) {
        *outcome = make_status(errc::callback_failed, {"a callback threw: ", e.what()});
    } catch (...) {
        *outcome = make_status(errc::callback_failed, {"a callback threw an exception of an unknown type"});
    }
}

}  // namespace

void fail(errc code, std::initializer_list<text_piece> message) { throw error(make_status(code, message)); }

void report_exception(status* outcome) {
    // The cancellation of a thread is not a C++ exception, and must go on unwinding.
    if (!std::current_exception()) throw;
    try {
        rethrow_as_public();
    } catch (const callback_exception& e) {
        report_callback_failure(e.thrown, outcome);
    } catch (const error& e) {
        if (outcome == nullptr) throw;
        *outcome = make_status(e.code(), {e.what()});
    } catch (...) {  // from copying one of the program's functions
        report_callback_failure(std::current_exception(), outcome);
    }
}

}  // namespace detail
}  // namespace pentad
