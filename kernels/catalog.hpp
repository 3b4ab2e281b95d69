// Every kernel in this build. Meson generates the definition from the lists in kernels/meson.build.
#pragma once

#include <span>

#include "kernels/slots.hpp"

namespace pentad::detail {

/// The kernels for one element type, runnable or not, with the most preferred first.
template <class T>
std::span<const gemm_kernel<T>* const> catalog() noexcept;

}  // namespace pentad::detail
