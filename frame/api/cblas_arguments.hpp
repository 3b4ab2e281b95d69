// Arguments in the shape of CBLAS, which the C functions and every BLAS symbol are brought to.
#pragma once

#include <pentad/pentad.h>

#include "frame/api/unchecked.hpp"

namespace pentad::detail {

/// OpenBLAS's CblasConjNoTrans, and its flag R: conjugated, but not transposed.
inline constexpr int conj_no_trans = PENTAD_CONJ_TRANS + 1;

constexpr bool is_layout(int layout) { return layout == PENTAD_ROW_MAJOR || layout == PENTAD_COL_MAJOR; }
constexpr bool is_transposition(int trans) { return trans >= PENTAD_NO_TRANS && trans <= conj_no_trans; }
/// For a valid transposition.
constexpr bool transposes(int trans) { return (trans & 2) == 0; }
constexpr bool conjugates(int trans) { return trans >= PENTAD_CONJ_TRANS; }
static_assert(transposes(PENTAD_TRANS) && transposes(PENTAD_CONJ_TRANS));
static_assert(!transposes(PENTAD_NO_TRANS) && !transposes(conj_no_trans));

/// op(X), as a layout, a transposition and a leading dimension describe it.
template <class T>
struct stored_matrix {
    T* data;
    index_t rows, cols, ld;
    bool by_columns, conjugate;

    [[gnu::always_inline]] stored_matrix(int layout, int trans, T* first, index_t op_rows, index_t op_cols,
                                         index_t leading)
        : data(first),
          rows(op_rows),
          cols(op_cols),
          ld(leading),
          by_columns((layout == PENTAD_COL_MAJOR) != transposes(trans)),
          conjugate(is_complex<std::remove_const_t<T>> && conjugates(trans)) {}

    [[gnu::always_inline]] bool lines_fit() const { return ld >= (by_columns ? rows : cols); }
    /// An empty matrix may have ld = 0, as SciPy passes it, though the reference BLAS asks for at least 1.
    [[gnu::always_inline]] bool ld_is_short() const {
        return !lines_fit() && (ld != 0 || (rows != 0 && cols != 0));
    }
    [[gnu::always_inline]] strided<T> strides() const {
        return {data, by_columns ? 1 : ld, by_columns ? ld : 1};
    }
    matrix_view<T> view() const { return {data, rows, cols, strides().rs, strides().cs, conjugate}; }
};

template <class T>
struct gemm_arguments {
    using sum = sum_t<T>;

    int layout, transa, transb;
    index_t m, n, k;
    sum alpha;
    const T* a;
    index_t lda;
    const T* b;
    index_t ldb;
    sum beta;
    sum* c;
    index_t ldc;

    [[gnu::always_inline]] stored_matrix<const T> op_a() const { return {layout, transa, a, m, k, lda}; }
    [[gnu::always_inline]] stored_matrix<const T> op_b() const { return {layout, transb, b, k, n, ldb}; }
    [[gnu::always_inline]] stored_matrix<sum> op_c() const { return {layout, PENTAD_NO_TRANS, c, m, n, ldc}; }

    /// By BLAS's rules, which say nothing of pointers. The status is the argument's position.
    [[gnu::always_inline]] pentad_status first_invalid() const {
        if (!is_layout(layout)) return PENTAD_INVALID_LAYOUT;
        if (!is_transposition(transa)) return PENTAD_INVALID_TRANSA;
        if (!is_transposition(transb)) return PENTAD_INVALID_TRANSB;
        if (m < 0) return PENTAD_INVALID_M;
        if (n < 0) return PENTAD_INVALID_N;
        if (k < 0) return PENTAD_INVALID_K;
        if (op_a().ld_is_short()) return PENTAD_INVALID_LDA;
        if (op_b().ld_is_short()) return PENTAD_INVALID_LDB;
        if (op_c().ld_is_short()) return PENTAD_INVALID_LDC;
        return PENTAD_OK;
    }

    /// A row-major call becomes C' = B' A', so that C always has a unit row stride.
    [[gnu::always_inline]] product<T> as_product() const {
        const bool swaps = layout == PENTAD_ROW_MAJOR;
        const index_t rows = swaps ? n : m;
        const index_t cols = swaps ? m : n;
        const stored_matrix<const T> left(PENTAD_COL_MAJOR, swaps ? transb : transa, swaps ? b : a, rows, k,
                                          swaps ? ldb : lda);
        const stored_matrix<const T> right(PENTAD_COL_MAJOR, swaps ? transa : transb, swaps ? a : b, k, cols,
                                           swaps ? lda : ldb);
        return {rows,        cols,  k,    left.strides(), right.strides(),
                {c, 1, ldc}, alpha, beta, left.conjugate, right.conjugate};
    }
};

}  // namespace pentad::detail
