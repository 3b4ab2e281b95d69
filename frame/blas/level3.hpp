// The rest of level 3: one routine for each list of arguments, as symbol.hpp describes them. A row-major
// matrix is a view with other strides, so no flag is ever swapped.
#pragma once

#include "frame/blas/rules.hpp"

namespace pentad::blas {

constexpr triangle half_of(int uplo) { return uplo == upper_flag ? triangle::upper : triangle::lower; }
constexpr side side_of(int place) { return place == left_flag ? side::left : side::right; }

template <class T>
[[gnu::always_inline]] inline int gemmt(int layout, int uplo, int transa, int transb, index_t n, index_t k,
                                        T alpha, const T* a, index_t lda, const T* b, index_t ldb, T beta,
                                        T* c, index_t ldc) {
    const stored_matrix op_a(layout, transa, a, n, k, lda);
    const stored_matrix op_b(layout, transb, b, k, n, ldb);
    const stored_matrix op_c(layout, PENTAD_NO_TRANS, c, n, n, ldc);
    const int position = first_broken({{1, !is_layout(layout)},
                                       {2, !is_uplo(uplo)},
                                       {3, !is_transposition(transa)},
                                       {4, !is_transposition(transb)},
                                       {5, n < 0},
                                       {6, k < 0},
                                       {9, op_a.ld_is_short()},
                                       {11, op_b.ld_is_short()},
                                       {14, op_c.ld_is_short()}});
    if (position != 0) return position;
    unchecked::perform<T>(
        {operation::gemmt, alpha, op_a.view(), op_b.view(), beta, op_c.view(), side::left, half_of(uplo)});
    return 0;
}

template <operation Op, class T>
[[gnu::always_inline]] inline int symmetric_product(int layout, int place, int uplo, index_t m, index_t n,
                                                    T alpha, const T* a, index_t lda, const T* b, index_t ldb,
                                                    T beta, T* c, index_t ldc) {
    const index_t order = place == left_flag ? m : n;
    const stored_matrix op_a(layout, PENTAD_NO_TRANS, a, order, order, lda);
    const stored_matrix op_b(layout, PENTAD_NO_TRANS, b, m, n, ldb);
    const stored_matrix op_c(layout, PENTAD_NO_TRANS, c, m, n, ldc);
    const int position = first_broken({{1, !is_layout(layout)},
                                       {2, !is_side(place)},
                                       {3, !is_uplo(uplo)},
                                       {4, m < 0},
                                       {5, n < 0},
                                       {8, op_a.ld_is_short()},
                                       {10, op_b.ld_is_short()},
                                       {13, op_c.ld_is_short()}});
    if (position != 0) return position;
    unchecked::perform<T>(
        {Op, alpha, op_a.view(), op_b.view(), beta, op_c.view(), side_of(place), half_of(uplo)});
    return 0;
}

template <operation Op, class T>
[[gnu::always_inline]] inline int rank_update(int layout, int uplo, int trans, index_t n, index_t k, T alpha,
                                              const T* a, index_t lda, const T* b, index_t ldb, T beta, T* c,
                                              index_t ldc) {
    constexpr bool hermitian = Op == operation::herk || Op == operation::her2k;
    constexpr bool has_b = Op == operation::syr2k || Op == operation::her2k;
    constexpr int mirror = hermitian ? PENTAD_CONJ_TRANS : PENTAD_TRANS;
    const bool takes_trans =
        is_complex<T> ? trans == PENTAD_NO_TRANS || trans == mirror : is_transposition(trans);
    const stored_matrix op_a(layout, trans, a, n, k, lda);
    const stored_matrix op_b(layout, trans, b, n, k, ldb);
    const stored_matrix op_c(layout, PENTAD_NO_TRANS, c, n, n, ldc);
    const int position = first_broken({{1, !is_layout(layout)},
                                       {2, !is_uplo(uplo)},
                                       {3, !takes_trans},
                                       {4, n < 0},
                                       {5, k < 0},
                                       {8, op_a.ld_is_short()},
                                       {10, op_b.ld_is_short()},
                                       {has_b ? 13 : 11, op_c.ld_is_short()}});
    if (position != 0) return position;
    unchecked::perform<T>({Op, alpha, op_a.view(), has_b ? op_b.view() : matrix_view<const T>{}, beta,
                           op_c.view(), side::left, half_of(uplo)});
    return 0;
}

template <operation Op, class T>
[[gnu::always_inline]] inline int rank_k_update(int layout, int uplo, int trans, index_t n, index_t k,
                                                T alpha, const T* a, index_t lda, T beta, T* c, index_t ldc) {
    return rank_update<Op>(layout, uplo, trans, n, k, alpha, a, lda, a, lda, beta, c, ldc);
}

template <operation Op, class T>
[[gnu::always_inline]] inline int triangular(int layout, int place, int uplo, int trans, int diag, index_t m,
                                             index_t n, T alpha, const T* a, index_t lda, T* b, index_t ldb) {
    const index_t order = place == left_flag ? m : n;
    const stored_matrix op_a(layout, trans, a, order, order, lda);
    const stored_matrix op_b(layout, PENTAD_NO_TRANS, b, m, n, ldb);
    const int position = first_broken({{1, !is_layout(layout)},
                                       {2, !is_side(place)},
                                       {3, !is_uplo(uplo)},
                                       {4, !is_transposition(trans)},
                                       {5, !is_diag(diag)},
                                       {6, m < 0},
                                       {7, n < 0},
                                       {10, op_a.ld_is_short()},
                                       {12, op_b.ld_is_short()}});
    if (position != 0) return position;
    const triangle half = (uplo == upper_flag) != transposes(trans) ? triangle::upper : triangle::lower;
    unchecked::perform<T>(
        {Op, alpha, op_a.view(), {}, T{}, op_b.view(), side_of(place), half, diag == unit_flag});
    return 0;
}

}  // namespace pentad::blas
