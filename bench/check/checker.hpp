// Checks a microkernel against the contract in <pentad/kernel.hpp>.
#pragma once

#include "bench/check/trial.hpp"
#include "bench/panels.hpp"

namespace pentad::bench {

/// The first rule that the microkernel breaks, if any. The kernel runs in a child process, so it may crash or
/// hang. T is any of the catalog's six types, and this CPU must have the features that the kernel needs.
template <class T>
std::optional<kernel_fault> check_kernel(const method_of<T>& kernel);

}  // namespace pentad::bench
