// LU, Cholesky and QR, for float, double and both complex types. Each overwrites its matrix with the factors,
// as LAPACK stores them, and each solve overwrites B with X. Below, * is the conjugate transpose.
#pragma once

#include <pentad/factor_request.hpp>
#include <pentad/vectors.hpp>

namespace pentad {

/// P A = L U. Step i exchanged rows i and pivots[i], counted from 0; there are min(rows, cols) steps. Returns
/// 0, or the number, from 1, of the first pivot that is zero. The factors are complete even then.
template <detail::blas_element T>
[[nodiscard]] index_t lu_factor(const matrix_view<T>& a, std::span<index_t> pivots, const options& how = {}) {
    return detail::perform_factorisation<T>({.op = detail::factor_operation::getrf, .a = a, .pivots = pivots},
                                            how);
}

/// Solves A X = B, or on the right X A = B, given what lu_factor made of a square A.
template <detail::blas_element T>
void lu_solve(side place, const detail::same<matrix_view<const T>>& factors, std::span<const index_t> pivots,
              const matrix_view<T>& b, const options& how = {}) {
    detail::perform_factorisation<T>(
        {.op = detail::factor_operation::getrs, .a = factors, .b = b, .pivots = pivots, .place = place}, how);
}

template <detail::blas_element T>
void lu_solve(const detail::same<matrix_view<const T>>& factors, std::span<const index_t> pivots,
              const matrix_view<T>& b, const options& how = {}) {
    lu_solve(side::left, factors, pivots, b, how);
}

/// A = L L* from the lower triangle of a Hermitian A, or A = U* U from the upper. Returns 0, or the order of
/// the first leading block that is not positive definite.
template <detail::blas_element T>
[[nodiscard]] index_t cholesky_factor(const triangular_view<T>& a, const options& how = {}) {
    return detail::perform_factorisation<T>({.op = detail::factor_operation::potrf,
                                             .a = a.matrix,
                                             .half = a.half,
                                             .unit_diagonal = a.unit_diagonal},
                                            how);
}

/// Solves A X = B, given what cholesky_factor made of A.
template <detail::blas_element T, detail::same_element<T> A>
void cholesky_solve(const triangular_view<A>& factor, const matrix_view<T>& b, const options& how = {}) {
    detail::perform_factorisation<T>({.op = detail::factor_operation::potrs,
                                      .a = factor.matrix,
                                      .b = b,
                                      .half = factor.half,
                                      .unit_diagonal = factor.unit_diagonal},
                                     how);
}

/// A = Q R. Q is kept as min(rows, cols) Householder reflectors: their vectors under R, and their scalars in
/// tau.
template <detail::blas_element T>
void qr_factor(const matrix_view<T>& a, detail::same<std::span<T>> tau, const options& how = {}) {
    detail::perform_factorisation<T>({.op = detail::factor_operation::geqrf, .a = a, .tau = tau}, how);
}

/// Least squares, given what qr_factor made of an A with independent columns. The first rows of B become the
/// X that brings A X nearest to B. In each column, the norm of the other rows is that of the residual.
template <detail::blas_element T>
void qr_solve(const detail::same<matrix_view<const T>>& factors, detail::same<std::span<const T>> tau,
              const matrix_view<T>& b, const options& how = {}) {
    detail::perform_factorisation<T>(
        {.op = detail::factor_operation::geqrs, .a = factors, .b = b, .tau = tau}, how);
}

}  // namespace pentad
