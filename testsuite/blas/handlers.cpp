#include "testsuite/blas/handlers.hpp"

#include <cctype>
#include <utility>

namespace {
std::string reports;
}

std::string pentad::test::take_reports() { return std::exchange(reports, ""); }

std::string pentad::test::report_of(const std::string& routine, bool is_fortran, std::size_t position) {
    std::string name = is_fortran ? routine : "cblas_" + routine;
    if (is_fortran) {
        for (char& c : name) c = static_cast<char>(std::toupper(c));
        if (name.size() < 6) name.resize(6, ' ');
    }
    return name + ":" + std::to_string(position) + ";";
}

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
