// Levels 1 and 2 of BLAS, for float, double and both complex types. Below, ' transposes and * is the
// conjugate transpose. Any input may be `conjugated`. For a real type each Hermitian operation is the
// symmetric one.
#pragma once

#include <pentad/level3.hpp>
#include <pentad/vector_request.hpp>

namespace pentad {
namespace detail {

template <class T>
using vector_in = same<vector_view<const T>>;

/// An element type that is const or not.
template <class T>
concept readable_element = blas_element<std::remove_const_t<T>>;

template <class A, class T>
concept same_element = std::is_same_v<const A, const T>;

template <class T>
T value_of(const vector_request<T>& what, const options& how) {
    T value = {};
    perform_on_vectors(what, &value, how);
    return value;
}

template <class T, class A>
void with_triangle(vector_request<T> what, const triangular_view<A>& a, const options& how) {
    what.a = a.matrix, what.half = a.half, what.unit_diagonal = a.unit_diagonal;
    value_of(what, how);
}

}  // namespace detail

/// x' y. For the inner product of complex vectors, pass conjugated(x).
template <detail::readable_element X, class T = std::remove_const_t<X>>
T dot(const vector_view<X>& x, const detail::vector_in<T>& y, const options& how = {}) {
    return detail::value_of<T>({.op = detail::vector_operation::dot, .x = x, .y = y}, how);
}

/// The Euclidean length, which overflows or underflows only if the result does.
template <detail::readable_element X, class T = std::remove_const_t<X>>
detail::real_part<T> nrm2(const vector_view<X>& x, const options& how = {}) {
    return std::real(detail::value_of<T>({.op = detail::vector_operation::nrm2, .x = x}, how));
}

/// The sum of |re| + |im| over all elements.
template <detail::readable_element X, class T = std::remove_const_t<X>>
detail::real_part<T> asum(const vector_view<X>& x, const options& how = {}) {
    return std::real(detail::value_of<T>({.op = detail::vector_operation::asum, .x = x}, how));
}

/// The index of the first element with the greatest |re| + |im|, or -1 if there is none.
template <detail::readable_element X, class T = std::remove_const_t<X>>
index_t iamax(const vector_view<X>& x, const options& how = {}) {
    T unused = {};
    return detail::perform_on_vectors<T>({.op = detail::vector_operation::iamax, .x = x}, &unused, how);
}

/// y = x.
template <detail::blas_element T>
void copy(const detail::vector_in<T>& x, const vector_view<T>& y, const options& how = {}) {
    detail::value_of<T>({.op = detail::vector_operation::copy, .x = x, .y = y}, how);
}

/// Without this, complex elements would lead an unqualified call to std::copy, which would match better.
template <detail::blas_element T>
void copy(const vector_view<T>& x, const vector_view<T>& y, const options& how) {
    pentad::copy<T>(vector_view<const T>(x), y, how);
}

/// Not `swap`, which would be taken for an exchange of the two views.
template <detail::blas_element T>
void swap_elements(const vector_view<T>& x, const vector_view<T>& y, const options& how = {}) {
    detail::value_of<T>({.op = detail::vector_operation::swap, .x = x, .y = y}, how);
}

/// x = alpha x. Zero multiplies as any number does, so a NaN stays.
template <detail::blas_element T>
void scal(detail::same<T> alpha, const vector_view<T>& x, const options& how = {}) {
    detail::value_of<T>({.op = detail::vector_operation::scal, .alpha = alpha, .x = x}, how);
}

/// y = alpha x + y.
template <detail::blas_element T>
void axpy(detail::same<T> alpha, const detail::vector_in<T>& x, const vector_view<T>& y,
          const options& how = {}) {
    detail::value_of<T>({.op = detail::vector_operation::axpy, .alpha = alpha, .x = x, .y = y}, how);
}

/// y = alpha x + beta y.
template <detail::blas_element T>
void axpby(detail::same<T> alpha, const detail::vector_in<T>& x, detail::same<T> beta,
           const vector_view<T>& y, const options& how = {}) {
    detail::value_of<T>({detail::vector_operation::axpby, alpha, x, beta, y}, how);
}

/// (x, y) = (c x + s y, c y - s x).
template <detail::blas_element T>
void rot(const vector_view<T>& x, const vector_view<T>& y, detail::real_part<T> c, detail::real_part<T> s,
         const options& how = {}) {
    detail::value_of<T>({detail::vector_operation::rot, c, x, s, y}, how);
}

/// y = alpha A x + beta y.
template <detail::blas_element T>
void gemv(detail::same<T> alpha, const detail::dense<T>& a, const detail::vector_in<T>& x,
          detail::same<T> beta, const vector_view<T>& y, const options& how = {}) {
    detail::value_of<T>({detail::vector_operation::gemv, alpha, x, beta, y, a}, how);
}

/// y = alpha A x + beta y, where A is symmetric and given by one triangle.
template <detail::blas_element T, detail::same_element<T> A>
void symv(detail::same<T> alpha, const triangular_view<A>& a, const detail::vector_in<T>& x,
          detail::same<T> beta, const vector_view<T>& y, const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::symv, alpha, x, beta, y}, a, how);
}

/// y = alpha A x + beta y, where A is Hermitian and given by one triangle.
template <detail::blas_element T, detail::same_element<T> A>
void hemv(detail::same<T> alpha, const triangular_view<A>& a, const detail::vector_in<T>& x,
          detail::same<T> beta, const vector_view<T>& y, const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::hemv, alpha, x, beta, y}, a, how);
}

/// x = A x.
template <detail::blas_element T, detail::same_element<T> A>
void trmv(const triangular_view<A>& a, const vector_view<T>& x, const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::trmv, T{1}, x}, a, how);
}

/// Solves A z = x, and leaves z in x.
template <detail::blas_element T, detail::same_element<T> A>
void trsv(const triangular_view<A>& a, const vector_view<T>& x, const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::trsv, T{1}, x}, a, how);
}

/// A = alpha x y' + A.
template <detail::blas_element T>
void ger(detail::same<T> alpha, const detail::vector_in<T>& x, const detail::vector_in<T>& y,
         const matrix_view<T>& a, const options& how = {}) {
    detail::value_of<T>({detail::vector_operation::ger, alpha, x, T{1}, y, a}, how);
}

/// A = alpha x x' + A, for one triangle.
template <detail::blas_element T>
void syr(detail::same<T> alpha, const detail::vector_in<T>& x, const triangular_view<T>& a,
         const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::syr, alpha, x, T{1}}, a, how);
}

/// A = alpha x x* + A.
template <detail::blas_element T>
void her(detail::real_part<T> alpha, const detail::vector_in<T>& x, const triangular_view<T>& a,
         const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::her, alpha, x, T{1}}, a, how);
}

/// A = alpha x y' + alpha y x' + A.
template <detail::blas_element T>
void syr2(detail::same<T> alpha, const detail::vector_in<T>& x, const detail::vector_in<T>& y,
          const triangular_view<T>& a, const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::syr2, alpha, x, T{1}, y}, a, how);
}

/// A = alpha x y* + conj(alpha) y x* + A.
template <detail::blas_element T>
void her2(detail::same<T> alpha, const detail::vector_in<T>& x, const detail::vector_in<T>& y,
          const triangular_view<T>& a, const options& how = {}) {
    detail::with_triangle<T>({detail::vector_operation::her2, alpha, x, T{1}, y}, a, how);
}

}  // namespace pentad
