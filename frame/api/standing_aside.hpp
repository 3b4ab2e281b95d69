// The call log's line for a call that the overlay leaves to the host BLAS.
#pragma once

#include <pentad/pentad.h>

namespace pentad::detail::unchecked {

/// `position` is that of the argument which Pentad would not take. Does nothing unless the log is on.
PENTAD_API void log_standing_aside(const char* symbol, int position) noexcept;

}  // namespace pentad::detail::unchecked
