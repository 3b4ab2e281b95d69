// Checks a set of kernels for levels 1 and 2 against the contract in kernels/vector_kernels.hpp.
#pragma once

#include "bench/check/trial.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad::bench {

/// The first rule that a kernel breaks, if any. This CPU must have the features that the set needs.
std::optional<kernel_fault> check_vector_set(const detail::vector_set& kernels);

}  // namespace pentad::bench
