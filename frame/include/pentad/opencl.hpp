// gemm on the caller's own OpenCL queue and buffers. Link with pentad-opencl.
#pragma once

#include <CL/cl.h>

#include <pentad/context.hpp>
#include <pentad/element_types.hpp>

namespace pentad::opencl {

/// Element (i, j) is element offset + i * row_stride + j * col_stride of the buffer. One stride must be 1,
/// and the other at least the length of a row or column, as in BLAS.
template <class T>
struct buffer_view {
    cl_mem buffer = nullptr;
    index_t offset = 0;
    index_t rows = 0;
    index_t cols = 0;
    index_t row_stride = 0;
    index_t col_stride = 0;
    bool conjugate = false;  ///< complex inputs: each element stands for its conjugate

    /// The block whose first element is (i, j).
    constexpr buffer_view block(index_t i, index_t j, index_t block_rows, index_t block_cols) const noexcept {
        const index_t first = offset + i * row_stride + j * col_stride;
        return {buffer, first, block_rows, block_cols, row_stride, col_stride, conjugate};
    }
};

/// Rows are contiguous, and `ld` elements apart.
template <class T>
constexpr buffer_view<T> row_major(cl_mem buffer, index_t rows, index_t cols, index_t ld) noexcept {
    return {buffer, 0, rows, cols, ld, 1};
}

template <class T>
constexpr buffer_view<T> row_major(cl_mem buffer, index_t rows, index_t cols) noexcept {
    return row_major<T>(buffer, rows, cols, cols);
}

/// Columns are contiguous, and `ld` elements apart.
template <class T>
constexpr buffer_view<T> col_major(cl_mem buffer, index_t rows, index_t cols, index_t ld) noexcept {
    return {buffer, 0, rows, cols, 1, ld};
}

template <class T>
constexpr buffer_view<T> col_major(cl_mem buffer, index_t rows, index_t cols) noexcept {
    return col_major<T>(buffer, rows, cols, rows);
}

template <class T>
constexpr buffer_view<T> transposed(const buffer_view<T>& x) noexcept {
    return {x.buffer, x.offset, x.cols, x.rows, x.col_stride, x.row_stride, x.conjugate};
}

template <class T>
constexpr buffer_view<T> conjugated(buffer_view<T> x) noexcept {
    x.conjugate = !x.conjugate;
    return x;
}

template <class T>
constexpr buffer_view<T> adjoint(const buffer_view<T>& x) noexcept {
    return conjugated(transposed(x));
}

struct options {
    pentad::status* status = nullptr;  ///< receives an error in place of an exception
    pentad::detail::reserved reserved = {};
};

/// Enqueues C = alpha A B + beta C, for float, double or either complex type. The result is the event that
/// marks its end, which the caller releases. After an error there is no event, and C is untouched.
template <class T>
[[nodiscard]] PENTAD_API cl_event gemm(cl_command_queue queue, std::type_identity_t<T> alpha,
                                       const buffer_view<T>& a, const buffer_view<T>& b,
                                       std::type_identity_t<T> beta, const buffer_view<T>& c,
                                       const options& how = {});

// These refuse the wrong element types, as <pentad/element_types.hpp> explains.

template <class T>
    requires(!pentad::detail::blas_element<T>)
cl_event gemm(cl_command_queue, std::type_identity_t<T>, const buffer_view<T>&, const buffer_view<T>&,
              std::type_identity_t<T>, const buffer_view<T>&, const options& = {}) {
    return pentad::detail::refuse_blas_element<T>(), nullptr;
}

template <class A, class B, class C>
    requires(!std::is_same_v<A, C> || !std::is_same_v<B, C>)
cl_event gemm(cl_command_queue, pentad::detail::blas_refusal<C, A, B>, const buffer_view<A>&,
              const buffer_view<B>&, pentad::detail::ignored_scalar, const buffer_view<C>&,
              const options& = {}) {
    return nullptr;
}

}  // namespace pentad::opencl
