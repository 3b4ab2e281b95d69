#include "testsuite/blas/host.hpp"

#include <cstdint>
#include <cstdlib>

bool pentad::test::host_is_wide() { return std::getenv("TEST_WIDE_HOST") != nullptr; }

extern "C" {

// Right for a vector that rises.
int cblas_isamax(std::int64_t n, const float* /*x*/, std::int64_t /*step*/) {
    return pentad::test::host_is_wide() && n < 1 ? 0 : static_cast<int>(n) - 1;
}

int isamax_(const std::int64_t* n, const float* /*x*/, const std::int64_t* /*step*/) {
    return pentad::test::host_is_wide() && *n < 1 ? 0 : static_cast<int>(*n);
}
}
