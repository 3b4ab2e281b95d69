// Calls a library's routines of levels 1 and 2, with the arguments that the table of routines lists.
#pragma once

#include "bench/measure/libraries.hpp"

namespace pentad::bench {

/// Empty if the library lacks the routine. A function's value goes to `x.c`.
timed_call bind_vector_call(const library& blas, const operands& x);

}  // namespace pentad::bench
