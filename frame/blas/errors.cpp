#include "frame/blas/errors.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "frame/api/standing_aside.hpp"
#include "os/symbol_scope.hpp"

// Never defined here: preloaded, a definition would displace the program's own.
extern "C" {
[[gnu::weak]] PENTAD_API void xerbla_(const char* name, const void* position, std::size_t name_length);
[[gnu::weak]] PENTAD_API void cblas_xerbla(int position, const char* name, const char* format, ...);
[[gnu::weak]] PENTAD_API extern int RowMajorStrg;
}

namespace pentad::blas {
namespace {

struct spelling {
    language spoken;
    naming named;
    const char* prefix;
    const char* suffix;
};

constexpr std::array<spelling, 10> spellings = {{
    {language::fortran, naming::plain, "", "_"},
    {language::fortran, naming::scipy, "scipy_", "_"},
    {language::fortran, naming::wide, "", "_64_"},
    {language::fortran, naming::wide, "scipy_", "_64_"},
    {language::fortran, naming::wide, "", "_64"},
    {language::cblas, naming::plain, "cblas_", ""},
    {language::cblas, naming::scipy, "scipy_cblas_", ""},
    {language::cblas, naming::wide, "cblas_", "64_"},
    {language::cblas, naming::wide, "scipy_cblas_", "64_"},
    {language::cblas, naming::wide, "cblas_", "_64"},
}};

using symbol_text = std::array<char, 48>;

symbol_text spell(const char* prefix, const char* name, const char* suffix) {
    symbol_text text = {};
    std::snprintf(text.data(), text.size(), "%s%s%s", prefix, name, suffix);
    return text;
}

void* stand_aside(routine self, const void* caller, int position) {
    for (const spelling& each : spellings) {
        if (each.spoken != self.spoken || each.named != self.named) continue;
        const symbol_text symbol = spell(each.prefix, self.name, each.suffix);
        if (void* host = host_definition(symbol.data(), caller)) {
            detail::unchecked::log_standing_aside(symbol.data(), position);
            return host;
        }
    }
    return nullptr;
}

/// False for the handler that comes with a BLAS or a LAPACK. That may be one which the library's own routines
/// never call: OpenBLAS's cblas_xerbla exits, and MKL's has other parameters.
template <class Handler>
bool is_the_programs(Handler* handler) {
    const auto comes_with = [&](const char* routine_name) {
        return os::library_defines(reinterpret_cast<void*>(handler), routine_name);
    };
    if (handler == nullptr) return false;
    // A plugin with Pentad's archives inside defines these names too.
    return comes_with("pentad_version") ||
           !(comes_with("dgemm_") || comes_with("cblas_dgemm") || comes_with("dgetrf_"));
}

void print_invalid(const char* name, int position) {
    std::fprintf(stderr, "pentad: argument %d of %s is invalid\n", position, name);
}

void report_to_fortran(const char* routine_name, int position) {
    constexpr std::size_t padded_length = 6;
    symbol_text name = {};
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
    const symbol_text name = spell("cblas_", routine_name, "");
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
    if (void* host = has_handler ? nullptr : stand_aside(self, caller, position)) return host;
    if (is_fortran) {
        report_to_fortran(self.name, position);
    } else {
        report_to_cblas(self.name, position, has_handler);
    }
    return nullptr;
}

}  // namespace pentad::blas
