// The error handlers, and the rest of what LAPACK and CBLAS expect beside the routines. The functions are
// weak so that no compiler inlines them: a program's own take their place.
#include <pentad/pentad.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "blas/integer.hpp"

namespace pentad::blas {
namespace {

constexpr std::size_t longest_name = 32;

char upper_case(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

}  // namespace

extern "C" {

// Netlib's handler for CBLAS reads these, and a program may have copied it.
PENTAD_API int RowMajorStrg = 0;
PENTAD_API int CBLAS_CallFromC = 0;

/// Prints and returns, as in Debian's reference library and in OpenBLAS.
[[gnu::weak]] PENTAD_API void xerbla_(const char* name, const integer* position, std::size_t length) {
    // A C caller may have left the length out.
    const char* end =
        std::find_if(name, name + std::min(length, longest_name), [](char c) { return c <= ' '; });
    std::fprintf(stderr, "pentad: argument %lld of %.*s is invalid\n", static_cast<long long>(*position),
                 static_cast<int>(end - name), name);
}

/// For languages that cannot pass a Fortran string.
[[gnu::weak]] PENTAD_API void xerbla_array_(const char* name, const integer* length,
                                            const integer* position) {
    std::array<char, longest_name> padded = {};
    padded.fill(' ');
    std::copy_n(name, std::clamp<integer>(*length, 0, longest_name), padded.begin());
    xerbla_(padded.data(), position, padded.size());
}

/// Passes the error on, so that a program which replaces only xerbla_ hears of every one.
[[gnu::weak]] PENTAD_API void cblas_xerbla(integer position, const char* name, const char* format, ...) {
    xerbla_(name, &position, std::strlen(name));
    std::va_list details;
    va_start(details, format);
    if (format != nullptr) std::vfprintf(stderr, format, details);
    va_end(details);
}

[[gnu::weak]] PENTAD_API integer lsame_(const char* one, const char* other) {
    return upper_case(*one) == upper_case(*other) ? 1 : 0;
}

}  // extern "C"

}  // namespace pentad::blas
