// Every method and set of kernels in this build. Meson generates the definitions from the
// list in kernels/meson.build.
#pragma once

#include <span>

#include "kernels/method.hpp"
#include "kernels/normwise_kernels.hpp"
#include "kernels/vector_kernels.hpp"
#include "kernels/weight_kernels.hpp"

namespace pentad::detail {

/// Runnable or not, with the most preferred first.
std::span<const method* const> catalog() noexcept;
std::span<const vector_set* const> vector_catalog() noexcept;
std::span<const weight_set* const> weight_catalog() noexcept;
std::span<const normwise_set* const> normwise_catalog() noexcept;

}  // namespace pentad::detail
