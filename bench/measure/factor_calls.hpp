// Calls a library's LAPACK routines, and checks what they leave.
#pragma once

#include "bench/measure/libraries.hpp"

namespace pentad::bench {

/// Empty if the library lacks the routine, or if a shape does not tell enough to call it. Each call first
/// restores its matrices, which costs the same with any library.
timed_call bind_factor_call(const library& lapack, const operands& x);

/// Makes the call once, and returns what is wrong, if anything.
std::string verify_factor_call(const operands& x, const timed_call& call);

}  // namespace pentad::bench
