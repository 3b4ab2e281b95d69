// A request as the arguments of a Fortran BLAS call.
#pragma once

#include "frame/providers/operations.hpp"

namespace pentad::detail {

template <class T>
inline constexpr std::string_view blas_prefix = std::is_same_v<T, float>      ? "s"
                                                : std::is_same_v<T, double>   ? "d"
                                                : std::is_same_v<T, cfloat>   ? "c"
                                                : std::is_same_v<T, cdouble>  ? "z"
                                                : std::is_same_v<T, bfloat16> ? "sb"
                                                                              : "i8";

struct blas_matrix {
    const void* data = nullptr;
    char trans = 'N';
    index_t ld = 0;  // zero when no flag and leading dimension describe the view
};

struct blas_form {
    operation op = operation::gemm;
    std::array<char, 5> flags = {};  // in the order of the arguments, then zeros
    index_t m = 0, n = 0, k = 0;
    blas_matrix a = {}, b = {}, c = {};
    /// False when BLAS cannot say this request. The form is then the nearest that it can say.
    bool exact = false;
};

/// Real requests have no conjugated view and no Hermitian operation.
template <class T>
blas_form as_blas_form(const request<T>& given) noexcept;

}  // namespace pentad::detail
