// As much of a host BLAS as shows the overlay the width of its integers.
#pragma once

namespace pentad::test {

/// Whether this run, in which TEST_WIDE_HOST is set, stands for a program whose BLAS has 64-bit integers.
bool host_is_wide();

}  // namespace pentad::test
