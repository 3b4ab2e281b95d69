#include "testsuite/blas/handlers.hpp"

#include <utility>

namespace {
std::string reports;
}

std::string pentad::test::take_reports() { return std::exchange(reports, ""); }

extern "C" {

int RowMajorStrg = 1;

void xerbla_(const char* name, const int* position, std::size_t length) {
    reports += std::string(name, length) + ":" + std::to_string(*position) + ";";
}

void cblas_xerbla(int position, const char* name, const char* /*format*/, ...) {
    reports += std::string(name) + ":" + std::to_string(position) + ";";
    if (std::exchange(RowMajorStrg, 1) != 0) reports += "RowMajorStrg was left set;";
}
}
