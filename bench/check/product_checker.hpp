// Checks the built-in tiles that have layouts of their own, by running whole products on them.
#pragma once

#include "bench/check/trial.hpp"
#include "kernels/normwise_kernels.hpp"
#include "kernels/weight_kernels.hpp"

namespace pentad::bench {

// Each returns the first rule that is broken, if any. This process must be able to use what the kernels need.

std::optional<kernel_fault> check_thin_tiles(const detail::method& kernel);

/// For a set that has a `without_unit`.
std::optional<kernel_fault> check_weights_on_unit(const detail::weight_set& kernels);

/// For the `plain` or the `paired` methods of a set.
std::optional<kernel_fault> check_normwise(const detail::normwise_set& kernels, bool paired);

}  // namespace pentad::bench
