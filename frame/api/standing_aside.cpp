#include "frame/api/standing_aside.hpp"

#include "frame/api/call_log.hpp"
#include "frame/api/text_line.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::detail::unchecked {

void log_standing_aside(const char* symbol, int position) noexcept {
    if (!log_is_on()) return;
    // A comment, so that the log still reads as a list of shapes.
    const text_line line = {"# ", symbol, ": argument ", position,
                            " is invalid, so Pentad stands aside and the host BLAS gets the call\n"};
    write_log_line(line.view());
}

bool overlay_is_level3_only() noexcept { return current_settings().overlay == overlay_scope::level3; }

bool overlay_takes_lapack() noexcept { return current_settings().overlay == overlay_scope::all; }

}  // namespace pentad::detail::unchecked
