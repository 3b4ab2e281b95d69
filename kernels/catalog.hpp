// Every method in this build. Meson generates the definition from the list in kernels/meson.build.
#pragma once

#include <span>

#include "kernels/method.hpp"

namespace pentad::detail {

/// Runnable or not, with the most preferred first.
std::span<const method* const> catalog() noexcept;

}  // namespace pentad::detail
