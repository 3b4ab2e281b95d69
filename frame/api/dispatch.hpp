// Takes a valid request to the provider that accepts it, or to the engine.
#pragma once

#include "frame/api/call_log.hpp"
#include "frame/api/site.hpp"

namespace pentad::detail {

template <class T>
[[gnu::always_inline]] inline strided<T> strides_of(const matrix_view<T>& x) noexcept {
    return {x.data, x.row_stride, x.col_stride};
}

template <class T>
[[gnu::always_inline]] inline product<T> product_of(sum_t<T> alpha, const matrix_view<const T>& a,
                                                    const matrix_view<const T>& b, sum_t<T> beta,
                                                    strided<sum_t<T>> c) noexcept {
    return {a.rows,
            b.cols,
            a.cols,
            strides_of(a),
            strides_of(b),
            c,
            alpha,
            beta,
            is_complex<T> && a.conjugate,
            is_complex<T> && b.conjugate};
}

/// The kernels run down the columns of C, so a row-major C is computed as C' = B' A'.
template <class T>
[[gnu::always_inline]] inline bool needs_turning(const strided<T>& c) noexcept {
    return c.rs != 1 && c.cs == 1;
}

template <class T>
[[gnu::always_inline]] inline product<T> with_contiguous_columns(const product<T>& p) noexcept {
    return needs_turning(p.c) ? transposed(p) : p;
}

template <class T>
request<T> request_of(const product<T>& p) noexcept {
    return {.alpha = p.alpha,
            .a = {p.a.data, p.m, p.k, p.a.rs, p.a.cs, p.conj_a},
            .b = {p.b.data, p.k, p.n, p.b.rs, p.b.cs, p.conj_b},
            .beta = p.beta,
            .c = {p.c.data, p.m, p.n, p.c.rs, p.c.cs}};
}

/// All that the log needs of a product of any type.
template <class T>
request<float> shape_of(const product<T>& p) noexcept {
    return request_of<float>({p.m,
                              p.n,
                              p.k,
                              {nullptr, p.a.rs, p.a.cs},
                              {nullptr, p.b.rs, p.b.cs},
                              {nullptr, p.c.rs, p.c.cs},
                              1,
                              0,
                              p.conj_a,
                              p.conj_b});
}

/// What to do when a provider throws. A BLAS or C caller cannot catch, so it gets the engine's result.
enum class on_throw : std::uint8_t { propagate, fall_back };

// In what follows, a real request has no conjugated view and no Hermitian operation.

/// Does not log.
template <class T>
served dispatch(const request<T>& r, const site& where, on_throw policy);

/// `shape` has no traits and no epilogue. Does not log.
template <class T>
served dispatch_batch(const problem<T>& shape, const batch<T>& items, const site& where, on_throw policy);

template <class T>
explanation explain_request(const request<T>& r, const site& where);

explanation explain_plan(const plan& how, const site& where);

template <class T>
T* item_of(T* first, const batch_operand<T>& items, index_t i) noexcept {
    if (items.pointers != nullptr) return items.pointers[i];
    return first != nullptr ? first + i * items.stride : nullptr;
}

}  // namespace pentad::detail
