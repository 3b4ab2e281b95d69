// The rest of level 3: one function for each list of arguments, in CBLAS's order. A row-major matrix is a
// view with other strides, so no flag is ever swapped.
#pragma once

#include <initializer_list>

#include "frame/blas/routine.hpp"

namespace pentad::blas {

struct rule {
    int position;
    bool is_broken;
};

/// Reports the first broken rule, if there is one.
[[gnu::always_inline]] inline bool all_hold(routine self, std::initializer_list<rule> rules) {
#pragma GCC unroll 16
    for (const rule& each : rules) {
        if (!each.is_broken) continue;
        self.report_invalid(each.position);
        return false;
    }
    return true;
}

constexpr bool is_uplo(int uplo) { return uplo == upper_flag || uplo == lower_flag; }
constexpr bool is_side(int place) { return place == left_flag || place == right_flag; }
constexpr triangle half_of(int uplo) { return uplo == upper_flag ? triangle::upper : triangle::lower; }
constexpr side side_of(int place) { return place == left_flag ? side::left : side::right; }

template <class T>
[[gnu::noinline]] void gemmt(routine self, int layout, int uplo, int transa, int transb, index_t n, index_t k,
                             T alpha, const T* a, index_t lda, const T* b, index_t ldb, T beta, T* c,
                             index_t ldc) {
    const stored_matrix op_a(layout, transa, a, n, k, lda);
    const stored_matrix op_b(layout, transb, b, k, n, ldb);
    const stored_matrix op_c(layout, PENTAD_NO_TRANS, c, n, n, ldc);
    if (!all_hold(self, {{1, !is_layout(layout)},
                         {2, !is_uplo(uplo)},
                         {3, !is_transposition(transa)},
                         {4, !is_transposition(transb)},
                         {5, n < 0},
                         {6, k < 0},
                         {9, op_a.ld_is_short()},
                         {11, op_b.ld_is_short()},
                         {14, op_c.ld_is_short()}})) {
        return;
    }
    unchecked::perform<T>(
        {operation::gemmt, alpha, op_a.view(), op_b.view(), beta, op_c.view(), side::left, half_of(uplo)});
}

template <class T>
[[gnu::noinline]] void symmetric_product(routine self, operation op, int layout, int place, int uplo,
                                         index_t m, index_t n, T alpha, const T* a, index_t lda, const T* b,
                                         index_t ldb, T beta, T* c, index_t ldc) {
    const index_t order = place == left_flag ? m : n;
    const stored_matrix op_a(layout, PENTAD_NO_TRANS, a, order, order, lda);
    const stored_matrix op_b(layout, PENTAD_NO_TRANS, b, m, n, ldb);
    const stored_matrix op_c(layout, PENTAD_NO_TRANS, c, m, n, ldc);
    if (!all_hold(self, {{1, !is_layout(layout)},
                         {2, !is_side(place)},
                         {3, !is_uplo(uplo)},
                         {4, m < 0},
                         {5, n < 0},
                         {8, op_a.ld_is_short()},
                         {10, op_b.ld_is_short()},
                         {13, op_c.ld_is_short()}})) {
        return;
    }
    unchecked::perform<T>(
        {op, alpha, op_a.view(), op_b.view(), beta, op_c.view(), side_of(place), half_of(uplo)});
}

/// For syrk and herk, which have no B, pass A twice.
template <class T>
[[gnu::noinline]] void rank_update(routine self, operation op, int layout, int uplo, int trans, index_t n,
                                   index_t k, T alpha, const T* a, index_t lda, const T* b, index_t ldb,
                                   T beta, T* c, index_t ldc) {
    const bool hermitian = op == operation::herk || op == operation::her2k;
    const bool has_b = op == operation::syr2k || op == operation::her2k;
    const bool is_wrong_mirror = is_complex<T> && trans == (hermitian ? PENTAD_TRANS : PENTAD_CONJ_TRANS);
    const stored_matrix op_a(layout, trans, a, n, k, lda);
    const stored_matrix op_b(layout, trans, b, n, k, ldb);
    const stored_matrix op_c(layout, PENTAD_NO_TRANS, c, n, n, ldc);
    if (!all_hold(self, {{1, !is_layout(layout)},
                         {2, !is_uplo(uplo)},
                         {3, !is_transposition(trans) || is_wrong_mirror},
                         {4, n < 0},
                         {5, k < 0},
                         {8, op_a.ld_is_short()},
                         {10, op_b.ld_is_short()},
                         {has_b ? 13 : 11, op_c.ld_is_short()}})) {
        return;
    }
    unchecked::perform<T>({op, alpha, op_a.view(), has_b ? op_b.view() : matrix_view<const T>{}, beta,
                           op_c.view(), side::left, half_of(uplo)});
}

template <class T>
[[gnu::noinline]] void triangular(routine self, operation op, int layout, int place, int uplo, int trans,
                                  int diag, index_t m, index_t n, T alpha, const T* a, index_t lda, T* b,
                                  index_t ldb) {
    const index_t order = place == left_flag ? m : n;
    const stored_matrix op_a(layout, trans, a, order, order, lda);
    const stored_matrix op_b(layout, PENTAD_NO_TRANS, b, m, n, ldb);
    if (!all_hold(self, {{1, !is_layout(layout)},
                         {2, !is_side(place)},
                         {3, !is_uplo(uplo)},
                         {4, !is_transposition(trans)},
                         {5, diag != unit_flag && diag != non_unit_flag},
                         {6, m < 0},
                         {7, n < 0},
                         {10, op_a.ld_is_short()},
                         {12, op_b.ld_is_short()}})) {
        return;
    }
    const triangle half =
        (uplo == upper_flag) == (trans == PENTAD_NO_TRANS) ? triangle::upper : triangle::lower;
    unchecked::perform<T>(
        {op, alpha, op_a.view(), {}, T{}, op_b.view(), side_of(place), half, diag == unit_flag});
}

}  // namespace pentad::blas
