// What the routines of levels 1 and 2 compute, one element at a time and in extended precision.
#pragma once

#include "bench/measure/verify.hpp"

namespace pentad::bench {

/// The elements are those of `x.c`, or for an update those of A as a whole matrix. `x` outlives the result.
expectation vector_expectation(const operands& x);

}  // namespace pentad::bench
