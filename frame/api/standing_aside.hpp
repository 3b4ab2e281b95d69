// What the overlay needs in order to leave a call to the host BLAS.
#pragma once

#include <pentad/pentad.h>

namespace pentad::detail::unchecked {

/// `position` is that of the argument which Pentad would not take. Does nothing unless the log is on.
PENTAD_API void log_standing_aside(const char* symbol, int position) noexcept;

/// Whether PENTAD_OVERLAY leaves levels 1 and 2 to the host.
PENTAD_API bool overlay_is_level3_only() noexcept;
PENTAD_API bool overlay_takes_lapack() noexcept;

}  // namespace pentad::detail::unchecked
