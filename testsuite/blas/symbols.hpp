// The names of a BLAS routine, and how to call one whose parameters are known only at run time.
#pragma once

#include <array>

#include <pentad/types.hpp>

namespace pentad::test {

struct spelling {
    const char* prefix;
    const char* suffix;
    bool is_fortran, is_wide;
};

constexpr std::array<spelling, 10> all_spellings(bool plain_is_wide = false) {
    return {{
        {"", "_", true, plain_is_wide},
        {"scipy_", "_", true, false},
        {"", "_64_", true, true},
        {"scipy_", "_64_", true, true},
        {"", "_64", true, true},
        {"cblas_", "", false, plain_is_wide},
        {"scipy_cblas_", "", false, false},
        {"cblas_", "64_", false, true},
        {"scipy_cblas_", "64_", false, true},
        {"cblas_", "_64", false, true},
    }};
}

inline constexpr std::size_t most_words = 14;

/// On the ABIs that Pentad runs on, integers and pointers take their registers and stack slots in order, and
/// floating-point numbers take others. So one type of function can stand for them all. `reals` holds the
/// addresses of two numbers, or nulls.
template <class Result, class Real>
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
Result call_symbol(void* function, const index_t* w, const void* const* reals) {
    const auto real = [&](int i) { return reals[i] != nullptr ? *static_cast<const Real*>(reals[i]) : 0; };
    using signature = Result (*)(index_t, index_t, index_t, index_t, index_t, index_t, index_t, index_t,
                                 index_t, index_t, index_t, index_t, index_t, index_t, Real, Real);
    return reinterpret_cast<signature>(function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                                 w[10], w[11], w[12], w[13], real(0), real(1));
}

}  // namespace pentad::test
