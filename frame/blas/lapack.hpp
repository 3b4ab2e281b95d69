// LAPACK's routines: their checks, in LAPACK's order, and their arguments as a description of the call.
//
// Each returns `info`. One that is negative names an invalid argument, and then nothing has been touched.
#pragma once

#include <cmath>

#include "frame/api/unchecked.hpp"
#include "frame/blas/rules.hpp"

namespace pentad::blas::lapack {

// How the reflectors of a block are ordered and stored.
enum : int { forward_flag = 1, backward_flag, by_columns_flag, by_rows_flag };
using direction_text = const flag_text<forward_flag, 'f', 'b'>*;
using storage_text = const flag_text<by_columns_flag, 'c', 'r'>*;

constexpr bool is_short(index_t ld, index_t rows) { return ld < std::max<index_t>(rows, 1); }
constexpr part stored_in(int uplo) { return uplo == lower_flag ? part::lower : part::upper; }

inline exchange_list exchanges_in(integer_array ipiv) {
    return {const_cast<void*>(ipiv.data), ipiv.is_wide, 1};
}

template <class T>
index_t run_unless(std::initializer_list<rule> rules, const factor_call<T>& call) {
    const int position = first_broken(rules);
    return position != 0 ? -position : unchecked::perform(call);
}

/// Programs use the answer to one routine's query for the next routine too, whose blocks need this much.
template <class T>
T workspace_for(index_t cols) {
    const index_t wanted = std::max<index_t>(32 * cols, 1);
    const auto size = static_cast<real_t<T>>(wanted);
    return static_cast<index_t>(size) < wanted ? std::nextafter(size, 2 * size) : size;
}

template <class T>
index_t getrf(index_t m, index_t n, T* a, index_t lda, integer_array ipiv) {
    return run_unless<T>(
        {{1, m < 0}, {2, n < 0}, {4, is_short(lda, m)}},
        {.op = factor_operation::getrf, .a = col_major(a, m, n, lda), .exchanges = exchanges_in(ipiv)});
}

template <class T>
index_t getrs(int trans, index_t n, index_t nrhs, T* a, index_t lda, integer_array ipiv, T* b, index_t ldb) {
    const bool conjugates = is_complex<T> && trans >= PENTAD_CONJ_TRANS;
    return run_unless<T>(
        {{1, trans == 0}, {2, n < 0}, {3, nrhs < 0}, {5, is_short(lda, n)}, {8, is_short(ldb, n)}},
        {.op = factor_operation::getrs,
         .a = {a, n, n, 1, lda, conjugates},
         .b = col_major(b, n, nrhs, ldb),
         .exchanges = exchanges_in(ipiv),
         .transposes = trans == PENTAD_TRANS || trans == PENTAD_CONJ_TRANS});
}

template <class T>
index_t gesv(index_t n, index_t nrhs, T* a, index_t lda, integer_array ipiv, T* b, index_t ldb) {
    return run_unless<T>({{1, n < 0}, {2, nrhs < 0}, {4, is_short(lda, n)}, {7, is_short(ldb, n)}},
                         {.op = factor_operation::gesv,
                          .a = col_major(a, n, n, lda),
                          .b = col_major(b, n, nrhs, ldb),
                          .exchanges = exchanges_in(ipiv)});
}

/// LAPACK checks none of these arguments. Whatever the sign of `step`, row k1 has ipiv(k1).
template <class T>
index_t laswp(index_t n, T* a, index_t lda, index_t k1, index_t k2, integer_array ipiv, index_t step) {
    if (n <= 0 || k2 < k1 || step == 0) return 0;
    exchange_list list = exchanges_in(ipiv).from(k1 - 1);
    list.stride = std::abs(step);
    return unchecked::perform<T>(factor_call<T>{.op = factor_operation::laswp,
                                                .b = col_major(a + k1 - 1, 0, n, lda),
                                                .exchanges = list,
                                                .backward = step < 0,
                                                .steps = k2 - k1 + 1});
}

template <class T>
index_t potrf(int uplo, index_t n, T* a, index_t lda) {
    return run_unless<T>(
        {{1, !is_uplo(uplo)}, {2, n < 0}, {4, is_short(lda, n)}},
        {.op = factor_operation::potrf, .a = col_major(a, n, n, lda), .stored = stored_in(uplo)});
}

/// potrs and posv.
template <factor_operation Op, class T>
index_t solve_definite(int uplo, index_t n, index_t nrhs, T* a, index_t lda, T* b, index_t ldb) {
    return run_unless<T>(
        {{1, !is_uplo(uplo)}, {2, n < 0}, {3, nrhs < 0}, {5, is_short(lda, n)}, {7, is_short(ldb, n)}},
        {.op = Op, .a = col_major(a, n, n, lda), .b = col_major(b, n, nrhs, ldb), .stored = stored_in(uplo)});
}

/// The workspace is Pentad's own, so that the bits do not follow the size of the caller's.
template <class T>
index_t geqrf(index_t m, index_t n, T* a, index_t lda, T* tau, T* work, index_t lwork) {
    const bool is_query = lwork == -1;
    const int position = first_broken(
        {{1, m < 0}, {2, n < 0}, {4, is_short(lda, m)}, {7, !is_query && is_short(lwork, m > 0 ? n : 0)}});
    if (position != 0) return -position;
    if (!is_query)
        unchecked::perform(
            factor_call<T>{.op = factor_operation::geqrf, .a = col_major(a, m, n, lda), .tau = tau});
    *work = workspace_for<T>(m > 0 ? n : 0);
    return 0;
}

/// LAPACK checks none of these either. On the right, C H is the transpose of H' C'.
template <class T>
index_t larfb(int place, int trans, int direction, int storage, index_t m, index_t n, index_t k, T* v,
              index_t ldv, T* t, index_t ldt, T* c, index_t ldc, T* work, index_t ldwork) {
    if (m <= 0 || n <= 0 || k <= 0 || !is_side(place) || storage == 0) return 0;
    const bool on_right = place == right_flag;
    const bool by_rows = storage == by_rows_flag;
    const bool as_adjoint = trans != PENTAD_NO_TRANS;
    const bool turns_t = as_adjoint != on_right;
    const bool backward = direction != forward_flag;
    factor_call<T> call = {.op = factor_operation::larfb,
                           .a = {v, on_right ? n : m, k, by_rows ? ldv : 1, by_rows ? 1 : ldv,
                                 is_complex<T> && by_rows != on_right},
                           .b = on_right ? row_major(c, n, m, ldc) : col_major(c, m, n, ldc),
                           .stored = backward != turns_t ? part::lower : part::upper,
                           .backward = backward,
                           .t = {t, k, k, turns_t ? ldt : 1, turns_t ? 1 : ldt, is_complex<T> && as_adjoint},
                           .work = row_major(work, k, on_right ? m : n, ldwork)};
    return unchecked::perform(call);
}

}  // namespace pentad::blas::lapack
