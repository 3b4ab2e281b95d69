// What the overlay finds in the program: error handlers, which record what they are told, and as much of a
// host BLAS as shows the width of its integers.
#pragma once

#include <string>

namespace pentad::test {

/// "name:position;" for each report since the last time.
std::string take_reports();

/// Whether this run, in which TEST_WIDE_HOST is set, stands for a program whose BLAS has 64-bit integers.
bool host_is_wide();

}  // namespace pentad::test
