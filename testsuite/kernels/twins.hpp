// The AVX-512, VNNI and AMX kernels' templates at their real widths, on the portable vector type, for CPUs
// and emulators that lack the instructions. Each is named "twin_" and then the name of the kernel that it
// stands for.
#pragma once

#include <span>

#include "kernels/normwise_kernels.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad::test {

std::span<const detail::method* const> twins();

/// Null on an architecture without AVX-512.
const detail::vector_set* vector_twin();
const detail::normwise_set* normwise_twin();

}  // namespace pentad::test
