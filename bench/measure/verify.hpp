// Checks a library's result before it is timed.
#pragma once

#include "bench/measure/operands.hpp"
#include "bench/measure/timing.hpp"

namespace pentad::bench {

/// What a fused epilogue makes of element (i, j).
using finishing = std::function<double(double value, index_t i, index_t j)>;

/// What an element of the result should come to, which is asked before the call, and what it came to.
struct expectation {
    std::function<std::complex<double>(index_t i, index_t j, index_t item)> wanted, found;
};

/// Makes the call once, and compares the corners of the result and a sample of its other elements with sums
/// in extended precision. Returns what is wrong, if anything.
std::string verify(const operands& x, const timed_call& call, const finishing& finish = {});

/// Compares every element of C with a copy of another library's.
std::string cross_check(const operands& x, const std::byte* other_c, std::string_view other_name);

}  // namespace pentad::bench
