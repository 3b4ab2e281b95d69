// What becomes of a call with an invalid argument.
//
// Libraries differ in what they accept, in whom they tell and in whether they return. The overlay cannot copy
// each, so it hands the whole call to the host, unless the program has an error handler of its own.
#pragma once

#include "frame/blas/host.hpp"

namespace pentad::blas {

/// Reports the argument at CBLAS's `position` and returns null, or returns the host's function, which is then
/// to get the call.
[[gnu::cold]] void* report_or_find_host(routine self, const void* caller, int position);

}  // namespace pentad::blas
