// The AVX-512 kernels' templates at their real widths, on the portable vector type, for CPUs and emulators
// that lack the instructions. Each is named "twin_" and then the name of the kernel that it stands for.
#pragma once

#include <span>

#include "kernels/method.hpp"

namespace pentad::test {

std::span<const detail::method* const> twins();

}  // namespace pentad::test
