// What every BLAS symbol shares: its names, its flags and its way of reporting an error.
#pragma once

#include "frame/api/cblas_arguments.hpp"

namespace pentad::blas {

using namespace detail;

// CBLAS's other enumerators.
enum : int { upper_flag = 121, lower_flag, non_unit_flag = 131, unit_flag, left_flag = 141, right_flag };

struct routine {
    const char* name;  // in lower case, without a prefix or a suffix
    bool is_fortran;

    /// `position` is CBLAS's, which counts the layout as the first argument.
    [[gnu::cold]] void report_invalid(int position) const;
};

/// The enumerator for a Fortran flag: `first` for the first of `letters`, and so on. Zero for any other.
int flag_value(const char* flag, const char* letters, int first) noexcept;

inline int trans_flag(const char* flag) { return flag_value(flag, "NTC", PENTAD_NO_TRANS); }
inline int uplo_flag(const char* flag) { return flag_value(flag, "UL", upper_flag); }
inline int diag_flag(const char* flag) { return flag_value(flag, "NU", non_unit_flag); }
inline int side_flag(const char* flag) { return flag_value(flag, "LR", left_flag); }

/// CBLAS passes a real scalar by value and a complex one by address.
template <class T>
using cblas_scalar = std::conditional_t<is_complex<T>, const T*, T>;

template <class T>
[[gnu::always_inline]] inline auto value_of(T scalar) {
    if constexpr (std::is_pointer_v<T>) {
        return *scalar;
    } else {
        return scalar;
    }
}

}  // namespace pentad::blas

// A name cannot be a template's argument, so macros stamp out the symbols. `define` is given the symbol, its
// routine and its integer type. docs/blas.md says who uses which name.
// clang-format off
#define PENTAD_SYMBOL extern "C" PENTAD_API void
#define PENTAD_ALIAS(name, target) extern "C" PENTAD_API __attribute__((alias(#target))) decltype(target) name;

#define PENTAD_FORTRAN_NAMES(define, name, ...)                         \
    define(name##_, (routine{#name, true}), std::int32_t, __VA_ARGS__)    \
    define(name##_64_, (routine{#name, true}), std::int64_t, __VA_ARGS__) \
    PENTAD_ALIAS(scipy_##name##_, name##_)                              \
    PENTAD_ALIAS(scipy_##name##_64_, name##_64_)                        \
    PENTAD_ALIAS(name##_64, name##_64_)

#define PENTAD_CBLAS_NAMES(define, name, ...)                                     \
    define(cblas_##name, (routine{#name, false}), std::int32_t, __VA_ARGS__)        \
    define(cblas_##name##64_, (routine{#name, false}), std::int64_t, __VA_ARGS__)   \
    PENTAD_ALIAS(scipy_cblas_##name, cblas_##name)                                \
    PENTAD_ALIAS(scipy_cblas_##name##64_, cblas_##name##64_)                      \
    PENTAD_ALIAS(cblas_##name##_64, cblas_##name##64_)

// For the extensions that only MKL has.
#define PENTAD_MKL_NAMES(define, name, ...)                                       \
    define(cblas_##name, (routine{#name, false}), std::int32_t, __VA_ARGS__)        \
    define(cblas_##name##_64, (routine{#name, false}), std::int64_t, __VA_ARGS__)

#define PENTAD_ROUTINE(family, name, ...)                               \
    PENTAD_FORTRAN_NAMES(PENTAD_FORTRAN_##family, name, __VA_ARGS__)    \
    PENTAD_CBLAS_NAMES(PENTAD_CBLAS_##family, name, __VA_ARGS__)
// clang-format on
