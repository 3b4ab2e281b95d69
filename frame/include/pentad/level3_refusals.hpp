// The overloads that refuse a call to <pentad/level3.hpp> with the wrong element types.
// <pentad/element_types.hpp> explains them.
#pragma once

#include <pentad/operands.hpp>

namespace pentad {
namespace detail {

/// Names no type unless the call is wrong. A triangular input has a check of its own.
template <class C, class... Dense>
    requires(!(blas_element<C> && ... && std::is_same_v<std::remove_const_t<Dense>, C>))
using if_refused = blas_refusal<C, Dense...>;

}  // namespace detail

template <class A, class B, class C>
void gemmt(detail::if_refused<C, A, B>, const matrix_view<A>&, const matrix_view<B>&, detail::ignored_scalar,
           const triangular_view<C>&, const options& = {}) {}

template <class A, class B, class C>
void symm(detail::if_refused<C, B>, const triangular_view<A>&, const matrix_view<B>&, detail::ignored_scalar,
          const matrix_view<C>&, const options& = {}) {}

template <class A, class B, class C>
void symm(detail::if_refused<C, B>, const matrix_view<B>&, const triangular_view<A>&, detail::ignored_scalar,
          const matrix_view<C>&, const options& = {}) {}

template <class A, class B, class C>
void hemm(detail::if_refused<C, B>, const triangular_view<A>&, const matrix_view<B>&, detail::ignored_scalar,
          const matrix_view<C>&, const options& = {}) {}

template <class A, class B, class C>
void hemm(detail::if_refused<C, B>, const matrix_view<B>&, const triangular_view<A>&, detail::ignored_scalar,
          const matrix_view<C>&, const options& = {}) {}

template <class A, class C>
void syrk(detail::if_refused<C, A>, const matrix_view<A>&, detail::ignored_scalar, const triangular_view<C>&,
          const options& = {}) {}

template <class A, class C>
void herk(detail::if_refused<C, A>, const matrix_view<A>&, detail::ignored_scalar, const triangular_view<C>&,
          const options& = {}) {}

template <class A, class B, class C>
void syr2k(detail::if_refused<C, A, B>, const matrix_view<A>&, const matrix_view<B>&, detail::ignored_scalar,
           const triangular_view<C>&, const options& = {}) {}

template <class A, class B, class C>
void her2k(detail::if_refused<C, A, B>, const matrix_view<A>&, const matrix_view<B>&, detail::ignored_scalar,
           const triangular_view<C>&, const options& = {}) {}

template <class A, class C>
void trmm(detail::if_refused<C>, const triangular_view<A>&, const matrix_view<C>&, const options& = {}) {}

template <class A, class C>
void trmm(detail::if_refused<C>, const matrix_view<C>&, const triangular_view<A>&, const options& = {}) {}

template <class A, class C>
void trsm(detail::if_refused<C>, const triangular_view<A>&, const matrix_view<C>&, const options& = {}) {}

template <class A, class C>
void trsm(detail::if_refused<C>, const matrix_view<C>&, const triangular_view<A>&, const options& = {}) {}

}  // namespace pentad
