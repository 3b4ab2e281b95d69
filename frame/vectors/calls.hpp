// The descriptions of a call of level 1 or 2, to which BLAS and C++ arguments are brought.
//
// They hold typed pointers, unlike a `problem`, because the shortest of these calls is over in ten cycles,
// and its description must melt away when it is inlined. An input is not const here, so that one description
// serves every operation. Only what the operation names as an output is written.
#pragma once

#include <array>
#include <utility>

#include <pentad/vector_request.hpp>

#include "kernels/vector_kernels.hpp"

namespace pentad::detail {

/// Level 1. An operation on one vector has only x.
template <class T>
struct vector_call {
    vector_operation op;
    index_t n;
    stepped<T> x, y = {};
    T alpha = {}, beta = {};
    bool conjugates_x = false;
    std::array<real_t<T>, 4> rotation = {};  // by rows

    [[gnu::always_inline]] bool reduces() const { return op >= vector_operation::dot; }
    [[gnu::always_inline]] bool has_y() const {
        using enum vector_operation;
        return op != scal && op != scal_by_real && op < asum;
    }
};

/// What a reduction comes to, over all of a vector or a part of it. Each has one member, and the rest stay
/// zero.
template <class T>
struct vector_result {
    T dot = {};
    double sum = 0;
    squares<real_t<T>> of_squares = {};
    index_t index = 0;
};

enum class storage : std::uint8_t { full, band, packed };

/// Level 2, with the matrix by columns. A complex triangle that stands for a whole matrix is Hermitian.
///
///     gemv, symv     y = alpha op(A) x + beta y
///     trmv, trsv     x = op(A) x, or the solution
///     ger            A += alpha x y'
///     syr, syr2      A += alpha x x*, or A += alpha x y* + conj(alpha) y x*
template <class T>
struct matrix_call {
    vector_operation op;
    storage form;  // for the log alone
    part stored;
    column_matrix<T> a;
    stepped<T> x, y = {};
    T alpha = 1, beta = 1;
    bool transposes = false, conjugates_a = false, conjugates_x = false, conjugates_y = false;
    bool unit_diagonal = false;

    [[gnu::always_inline]] bool is_triangular() const {
        return op == vector_operation::trmv || op == vector_operation::trsv;
    }
};

/// symv and the updates are never given a transposed matrix. The transpose of a Hermitian one is its
/// conjugate.
template <class T>
[[gnu::always_inline]] inline matrix_call<T> without_transposition(matrix_call<T> call) {
    if (!std::exchange(call.transposes, false)) return call;
    if (call.op == vector_operation::ger) {
        std::swap(call.x, call.y);
        std::swap(call.conjugates_x, call.conjugates_y);
    } else if constexpr (is_complex<T>) {
        if (call.op == vector_operation::symv) {
            call.conjugates_a = !call.conjugates_a;
        } else {
            call.conjugates_x = !call.conjugates_x, call.conjugates_y = !call.conjugates_y;
            call.alpha = std::conj(call.alpha);
        }
    }
    return call;
}

/// A matrix, or one triangle of it, whose columns are `ld` apart.
template <class T>
[[gnu::always_inline]] inline column_matrix<T> full_matrix(const T* data, index_t rows, index_t cols,
                                                           index_t ld, part stored) {
    return {const_cast<T*>(data),
            rows,
            cols,
            ld,
            0,
            stored == part::lower ? 0 : 1 - cols,
            stored == part::upper ? 1 : rows};
}

template <class T>
[[gnu::always_inline]] inline stepped<T> stepped_from(const T* data, index_t step) {
    return {const_cast<T*>(data), step};
}

}  // namespace pentad::detail
