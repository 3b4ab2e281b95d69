#include "frame/blas/errors.hpp"

#include <pentad/pentad.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

// Never defined in the overlay: preloaded, a definition would displace the program's own.
extern "C" {
[[gnu::weak]] PENTAD_API void xerbla_(const char* name, const void* position, std::size_t name_length);
[[gnu::weak]] PENTAD_API void cblas_xerbla(std::int64_t position, const char* name, const char* format, ...);
[[gnu::weak]] PENTAD_API extern int RowMajorStrg;
}

namespace pentad::blas {
namespace {

using name_text = std::array<char, 48>;

template <class Handler>
bool is_the_programs(Handler* handler) {
    return handler != nullptr && !is_the_hosts_handler(reinterpret_cast<const void*>(handler));
}

void print_invalid(const char* name, int position) {
    std::fprintf(stderr, "pentad: argument %d of %s is invalid\n", position, name);
}

void report_to_fortran(const char* routine_name, int position) {
    constexpr std::size_t padded_length = 6;
    name_text name = {};
    const std::size_t length = std::strlen(routine_name);
    std::transform(routine_name, routine_name + length, name.begin(),
                   [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
    if (xerbla_ == nullptr) return print_invalid(name.data(), position);
    for (std::size_t i = length; i < padded_length; ++i) name[i] = ' ';
    // Little-endian, so a handler may read it as an integer of either width.
    const std::int64_t wide_position = position;
    xerbla_(name.data(), &wide_position, std::max(length, padded_length));
}

void report_to_cblas(const char* routine_name, int position, bool has_handler) {
    name_text name = {};
    std::snprintf(name.data(), name.size(), "cblas_%s", routine_name);
    if (!has_handler) return print_invalid(name.data(), position);
    // Netlib's handler swaps positions while this is set, but these are already the caller's.
    if (&RowMajorStrg != nullptr) RowMajorStrg = 0;
    cblas_xerbla(position, name.data(), "");
}

}  // namespace

void* report_or_find_host(routine self, const void* caller, int position) {
    const bool is_fortran = self.spoken == language::fortran;
    if (is_fortran) --position;  // it has no layout
    const bool has_handler = is_fortran ? is_the_programs(xerbla_) : is_the_programs(cblas_xerbla);
    if (void* host = has_handler ? nullptr : host_of_invalid_call(self, caller, position)) return host;
    if (is_fortran) {
        report_to_fortran(self.name, position);
    } else {
        report_to_cblas(self.name, position, has_handler);
    }
    return nullptr;
}

}  // namespace pentad::blas
