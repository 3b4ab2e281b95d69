// The rest of level-3 BLAS, for float, double and both complex types. For a real type each Hermitian
// operation is the symmetric one. Below, ' transposes and * is the conjugate transpose.
#pragma once

#include <pentad/level3_refusals.hpp>
#include <pentad/request.hpp>

namespace pentad {
namespace detail {

// The output alone decides T, so that scalars convert and inputs need not be const.
template <class T>
using same = std::type_identity_t<T>;
template <class T>
using real_part = decltype(std::real(T{}));
template <class T>
using dense = same<matrix_view<const T>>;

template <class T, class A>
void with_triangle_of_a(operation op, pentad::side place, T alpha, const triangular_view<A>& a,
                        const dense<T>& b, same<T> beta, const matrix_view<T>& c, const options& how) {
    constexpr bool types_match = std::is_same_v<const A, const T>;
    static_assert(types_match, "the element types do not match: the triangle must have that of the output");
    if constexpr (types_match)
        perform(request<T>{op, alpha, a.matrix, b, beta, c, place, a.half, a.unit_diagonal}, how);
}

template <class T>
void with_triangle_of_c(operation op, same<T> alpha, const dense<T>& a, const dense<T>& b, same<T> beta,
                        const triangular_view<T>& c, const options& how) {
    perform(request<T>{op, alpha, a, b, beta, c.matrix, pentad::side::left, c.half, c.unit_diagonal}, how);
}

}  // namespace detail

/// C = alpha A B + beta C, for one triangle of C.
template <detail::blas_element T>
void gemmt(detail::same<T> alpha, const detail::dense<T>& a, const detail::dense<T>& b, detail::same<T> beta,
           const triangular_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_c(operation::gemmt, alpha, a, b, beta, c, how);
}

/// C = alpha A B + beta C, where A is symmetric and given by one triangle.
template <detail::blas_element T, class A>
void symm(detail::same<T> alpha, const triangular_view<A>& a, const detail::dense<T>& b, detail::same<T> beta,
          const matrix_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_a(operation::symm, side::left, alpha, a, b, beta, c, how);
}

/// C = alpha B A + beta C.
template <detail::blas_element T, class A>
void symm(detail::same<T> alpha, const detail::dense<T>& b, const triangular_view<A>& a, detail::same<T> beta,
          const matrix_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_a(operation::symm, side::right, alpha, a, b, beta, c, how);
}

/// C = alpha A B + beta C, where A is Hermitian and given by one triangle.
template <detail::blas_element T, class A>
void hemm(detail::same<T> alpha, const triangular_view<A>& a, const detail::dense<T>& b, detail::same<T> beta,
          const matrix_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_a(operation::hemm, side::left, alpha, a, b, beta, c, how);
}

/// C = alpha B A + beta C.
template <detail::blas_element T, class A>
void hemm(detail::same<T> alpha, const detail::dense<T>& b, const triangular_view<A>& a, detail::same<T> beta,
          const matrix_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_a(operation::hemm, side::right, alpha, a, b, beta, c, how);
}

/// C = alpha A A' + beta C.
template <detail::blas_element T>
void syrk(detail::same<T> alpha, const detail::dense<T>& a, detail::same<T> beta, const triangular_view<T>& c,
          const options& how = {}) {
    detail::with_triangle_of_c(operation::syrk, alpha, a, {}, beta, c, how);
}

/// C = alpha A A* + beta C.
template <detail::blas_element T>
void herk(detail::real_part<T> alpha, const detail::dense<T>& a, detail::real_part<T> beta,
          const triangular_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_c(operation::herk, alpha, a, {}, beta, c, how);
}

/// C = alpha A B' + alpha B A' + beta C.
template <detail::blas_element T>
void syr2k(detail::same<T> alpha, const detail::dense<T>& a, const detail::dense<T>& b, detail::same<T> beta,
           const triangular_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_c(operation::syr2k, alpha, a, b, beta, c, how);
}

/// C = alpha A B* + conj(alpha) B A* + beta C.
template <detail::blas_element T>
void her2k(detail::same<T> alpha, const detail::dense<T>& a, const detail::dense<T>& b,
           detail::real_part<T> beta, const triangular_view<T>& c, const options& how = {}) {
    detail::with_triangle_of_c(operation::her2k, alpha, a, b, beta, c, how);
}

/// C = alpha A C, in place.
template <detail::blas_element T, class A>
void trmm(detail::same<T> alpha, const triangular_view<A>& a, const matrix_view<T>& c,
          const options& how = {}) {
    detail::with_triangle_of_a(operation::trmm, side::left, alpha, a, {}, T{}, c, how);
}

/// C = alpha C A, in place.
template <detail::blas_element T, class A>
void trmm(detail::same<T> alpha, const matrix_view<T>& c, const triangular_view<A>& a,
          const options& how = {}) {
    detail::with_triangle_of_a(operation::trmm, side::right, alpha, a, {}, T{}, c, how);
}

/// Solves A X = alpha C, and leaves X in C.
template <detail::blas_element T, class A>
void trsm(detail::same<T> alpha, const triangular_view<A>& a, const matrix_view<T>& c,
          const options& how = {}) {
    detail::with_triangle_of_a(operation::trsm, side::left, alpha, a, {}, T{}, c, how);
}

/// Solves X A = alpha C, and leaves X in C.
template <detail::blas_element T, class A>
void trsm(detail::same<T> alpha, const matrix_view<T>& c, const triangular_view<A>& a,
          const options& how = {}) {
    detail::with_triangle_of_a(operation::trsm, side::right, alpha, a, {}, T{}, c, how);
}

}  // namespace pentad
