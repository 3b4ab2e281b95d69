// The description of a call that factorises a matrix or solves with its factors, to which LAPACK and C++
// arguments are brought.
#pragma once

#include <pentad/factor_request.hpp>

#include "kernels/operand.hpp"

namespace pentad::detail {

/// Row exchanges in the caller's own integers: step i exchanges row i with row `(*this)[i]`.
struct exchange_list {
    void* data = nullptr;
    bool is_wide = true;
    index_t origin = 0;  // what the caller calls row 0
    index_t stride = 1;

    index_t operator[](index_t i) const {
        return (is_wide ? static_cast<std::int64_t*>(data)[i * stride]
                        : static_cast<std::int32_t*>(data)[i * stride]) -
               origin;
    }
    void set(index_t i, index_t row) const {
        if (is_wide) {
            static_cast<std::int64_t*>(data)[i * stride] = row + origin;
        } else {
            static_cast<std::int32_t*>(data)[i * stride] = static_cast<std::int32_t>(row + origin);
        }
    }
    /// For the part of the matrix that starts at this row.
    exchange_list from(index_t row) const {
        return {static_cast<std::byte*>(data) + row * stride * (is_wide ? 8 : 4), is_wide, origin + row,
                stride};
    }
};

/// As in level 2, an input is not const here. LU and QR need contiguous columns in `a`.
///
///     laswp    has only B
///     larfb    B = (I - A T A*) B, where A has a triangle with a unit diagonal at its top, or `backward` its
///     foot
template <class T>
struct factor_call {
    factor_operation op;
    matrix_view<T> a = {}, b = {};
    exchange_list exchanges = {};
    T* tau = nullptr;
    part stored = part::whole;  // of a Cholesky factor, or of T
    bool transposes = false;    // solves with the transpose of A
    bool backward = false;
    index_t steps = 0;  // of laswp
    matrix_view<T> t = {},
                   work = {};  // of larfb. The work has a row for each reflector, and those are contiguous.
};

}  // namespace pentad::detail
