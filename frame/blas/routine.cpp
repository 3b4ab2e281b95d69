#include "frame/blas/routine.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

// Never defined here: preloaded, a definition would displace the program's own.
extern "C" {
[[gnu::weak]] PENTAD_API void xerbla_(const char* name, const void* position, std::size_t name_length);
[[gnu::weak]] PENTAD_API void cblas_xerbla(int position, const char* name, const char* format, ...);
[[gnu::weak]] PENTAD_API extern int RowMajorStrg;
}

namespace pentad::blas {
namespace {

constexpr char upper_case(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

void print_invalid(const char* name, int position) {
    std::fprintf(stderr, "pentad: argument %d of %s is invalid\n", position, name);
}

void report_to_fortran(const char* routine_name, int position) {
    constexpr std::size_t padded_length = 6;
    std::array<char, 16> name = {};
    const std::size_t length = std::strlen(routine_name);
    std::transform(routine_name, routine_name + length, name.begin(), upper_case);
    if (xerbla_ == nullptr) return print_invalid(name.data(), position);
    for (std::size_t i = length; i < padded_length; ++i) name[i] = ' ';
    // Little-endian, so a handler may read it as an integer of either width.
    const std::int64_t wide_position = position;
    xerbla_(name.data(), &wide_position, std::max(length, padded_length));
}

void report_to_cblas(const char* routine_name, int position) {
    std::array<char, 40> name = {};
    std::snprintf(name.data(), name.size(), "cblas_%s", routine_name);
    if (cblas_xerbla == nullptr) return print_invalid(name.data(), position);
    // Netlib's handler swaps positions while this is set, but these are already the caller's.
    if (&RowMajorStrg != nullptr) RowMajorStrg = 0;
    cblas_xerbla(position, name.data(), "");
}

/// C callers pass no length, so a flag of blanks has no known end: look only a little way, and never into
/// the next page.
const char* past_leading_blanks(const char* flag) {
    constexpr int most_blanks = 8;
    constexpr std::uintptr_t smallest_page = 4096;
    for (int i = 0; i < most_blanks && (*flag == ' ' || *flag == '\t'); ++i) {
        if (reinterpret_cast<std::uintptr_t>(flag + 1) % smallest_page == 0) break;
        ++flag;
    }
    return flag;
}

}  // namespace

void routine::report_invalid(int position) const {
    if (is_fortran) {
        report_to_fortran(name, position - 1);
    } else {
        report_to_cblas(name, position);
    }
}

int flag_value(const char* flag, const char* letters, int first) noexcept {
    const char letter = upper_case(*past_leading_blanks(flag));
    for (int i = 0; letters[i] != '\0'; ++i) {
        if (letters[i] == letter) return first + i;
    }
    return 0;
}

}  // namespace pentad::blas
