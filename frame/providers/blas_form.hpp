// A problem as the arguments of a Fortran BLAS call.
#pragma once

#include "frame/plan/problem.hpp"

namespace pentad::detail {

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
    /// False when BLAS cannot say this problem. The form is then the nearest that it can say.
    bool exact = false;
};

blas_form as_blas_form(const problem& given) noexcept;

}  // namespace pentad::detail
