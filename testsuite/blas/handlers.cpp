#include "testsuite/blas/handlers.hpp"

#include <cstdint>
#include <cstdlib>
#include <utility>

namespace {
std::string reports;
}

std::string pentad::test::take_reports() { return std::exchange(reports, ""); }

bool pentad::test::host_is_wide() { return std::getenv("TEST_WIDE_HOST") != nullptr; }

extern "C" {

// Right for a vector that rises.
int cblas_isamax(std::int64_t n, const float* /*x*/, std::int64_t /*step*/) {
    return pentad::test::host_is_wide() && n < 1 ? 0 : static_cast<int>(n) - 1;
}

int isamax_(const std::int64_t* n, const float* /*x*/, const std::int64_t* /*step*/) {
    return pentad::test::host_is_wide() && *n < 1 ? 0 : static_cast<int>(*n);
}

int RowMajorStrg = 1;

void xerbla_(const char* name, const int* position, std::size_t length) {
    reports += std::string(name, length) + ":" + std::to_string(*position) + ";";
}

void cblas_xerbla(int position, const char* name, const char* /*format*/, ...) {
    reports += std::string(name) + ":" + std::to_string(position) + ";";
    if (std::exchange(RowMajorStrg, 1) != 0) reports += "RowMajorStrg was left set;";
}
}
