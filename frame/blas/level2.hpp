// Level 2: one routine for each list of arguments, as symbol.hpp describes them. `run` takes a matrix_call to
// a kernel or to the engine (vector_symbol.hpp).
//
// A row-major matrix, in any storage, is the column-major form of its transpose.
#pragma once

#include "frame/blas/level1.hpp"
#include "frame/blas/rules.hpp"

namespace pentad::blas {

/// The arguments that describe a matrix.
template <class T>
struct matrix_arguments {
    storage form;
    int layout;
    int uplo;  // zero for a whole matrix
    index_t m, n;
    const T* data;
    index_t ld = 0;
    index_t below = 0, above = 0;  // the diagonals of a band, beside the main one

    [[gnu::always_inline]] static matrix_arguments square(storage form, int layout, int uplo, index_t n,
                                                          const T* data, index_t ld = 0, index_t k = 0) {
        return {form, layout, uplo, n, n, data, ld, uplo == upper_flag ? 0 : k, uplo == upper_flag ? k : 0};
    }

    [[gnu::always_inline]] bool has_negative_band() const { return (below | above) < 0; }
    [[gnu::always_inline]] bool ld_is_short() const {
        if (form == storage::band) return !has_negative_band() && (ld <= below || ld - below <= above);
        return form == storage::full && stored_matrix(layout, PENTAD_NO_TRANS, data, m, n, ld).ld_is_short();
    }

    /// A call on op(A), as yet without vectors or scalars.
    [[gnu::always_inline]] matrix_call<T> call(vector_operation op, int trans = PENTAD_NO_TRANS) const {
        const bool turns = layout == PENTAD_ROW_MAJOR;
        const part stored = uplo == 0                       ? part::whole
                            : (uplo == upper_flag) != turns ? part::upper
                                                            : part::lower;
        column_matrix<T> a = full_matrix(data, turns ? n : m, turns ? m : n, ld, stored);
        if (form == storage::band) {
            a.top = turns ? -below : -above, a.bottom = (turns ? above : below) + 1;
            a.step = ld - 1;
            if (m > 0 && n > 0) a.data -= a.top;
        } else if (form == storage::packed) {
            a.step = stored == part::upper ? 1 : n - 1;
            a.growth = stored == part::upper ? 1 : -1;
        }
        return {.op = op,
                .form = form,
                .stored = stored,
                .a = a,
                .x = {},
                .transposes = transposes(trans) != turns,
                .conjugates_a = is_complex<T> && conjugates(trans)};
    }

    /// How much later than in the routine for full storage the arguments after this matrix come.
    [[gnu::always_inline]] int shift() const {
        return form == storage::packed ? -1 : form == storage::full ? 0 : uplo == 0 ? 2 : 1;
    }
};

struct gemv {
    template <class T>
    [[gnu::always_inline]] static int apply(auto run, int layout, int trans, index_t m, index_t n, T alpha,
                                            const T* a, index_t lda, const T* x, index_t incx, T beta, T* y,
                                            index_t incy) {
        return with(run, {storage::full, layout, 0, m, n, a, lda}, trans, alpha, x, incx, beta, y, incy);
    }

    template <class T>
    static int apply(auto run, int layout, int trans, index_t m, index_t n, index_t kl, index_t ku, T alpha,
                     const T* a, index_t lda, const T* x, index_t incx, T beta, T* y, index_t incy) {
        return with(run, {storage::band, layout, 0, m, n, a, lda, kl, ku}, trans, alpha, x, incx, beta, y,
                    incy);
    }

private:
    template <class T>
    [[gnu::always_inline]] static int with(auto run, const matrix_arguments<T>& a, int trans, T alpha,
                                           const T* x, index_t incx, T beta, T* y, index_t incy) {
        const int position = first_broken({{1, !is_layout(a.layout)},
                                           {2, !is_transposition(trans)},
                                           {3, a.m < 0},
                                           {4, a.n < 0},
                                           {5, a.below < 0},
                                           {6, a.above < 0},
                                           {7 + a.shift(), a.ld_is_short()},
                                           {9 + a.shift(), incx == 0},
                                           {12 + a.shift(), incy == 0}});
        if (position != 0) return position;
        matrix_call<T> call = a.call(vector_operation::gemv, trans);
        call.x = vector_at(x, transposes(trans) ? a.m : a.n, incx), call.alpha = alpha;
        call.y = vector_at(y, transposes(trans) ? a.n : a.m, incy), call.beta = beta;
        run(call);
        return 0;
    }
};

struct symv {
    template <class T>
    static int apply(auto run, int layout, int uplo, index_t n, T alpha, const T* a, index_t lda, const T* x,
                     index_t incx, T beta, T* y, index_t incy) {
        return with(run, matrix_arguments<T>::square(storage::full, layout, uplo, n, a, lda), alpha, x, incx,
                    beta, y, incy);
    }

    template <class T>
    static int apply(auto run, int layout, int uplo, index_t n, index_t k, T alpha, const T* a, index_t lda,
                     const T* x, index_t incx, T beta, T* y, index_t incy) {
        return with(run, matrix_arguments<T>::square(storage::band, layout, uplo, n, a, lda, k), alpha, x,
                    incx, beta, y, incy);
    }

    template <class T>
    static int apply(auto run, int layout, int uplo, index_t n, T alpha, const T* a, const T* x, index_t incx,
                     T beta, T* y, index_t incy) {
        return with(run, matrix_arguments<T>::square(storage::packed, layout, uplo, n, a), alpha, x, incx,
                    beta, y, incy);
    }

private:
    template <class T>
    static int with(auto run, const matrix_arguments<T>& a, T alpha, const T* x, index_t incx, T beta, T* y,
                    index_t incy) {
        const int position = first_broken({{1, !is_layout(a.layout)},
                                           {2, !is_uplo(a.uplo)},
                                           {3, a.n < 0},
                                           {4, a.has_negative_band()},
                                           {6 + a.shift(), a.ld_is_short()},
                                           {8 + a.shift(), incx == 0},
                                           {11 + a.shift(), incy == 0}});
        if (position != 0) return position;
        matrix_call<T> call = a.call(vector_operation::symv);
        call.x = vector_at(x, a.n, incx), call.alpha = alpha;
        call.y = vector_at(y, a.n, incy), call.beta = beta;
        run(without_transposition(call));
        return 0;
    }
};

/// trmv or trsv.
template <vector_operation Op>
struct triangular_vector {
    template <class T>
    static int apply(auto run, int layout, int uplo, int trans, int diag, index_t n, const T* a, index_t lda,
                     T* x, index_t incx) {
        return with(run, matrix_arguments<T>::square(storage::full, layout, uplo, n, a, lda), trans, diag, x,
                    incx);
    }

    template <class T>
    static int apply(auto run, int layout, int uplo, int trans, int diag, index_t n, index_t k, const T* a,
                     index_t lda, T* x, index_t incx) {
        return with(run, matrix_arguments<T>::square(storage::band, layout, uplo, n, a, lda, k), trans, diag,
                    x, incx);
    }

    template <class T>
    static int apply(auto run, int layout, int uplo, int trans, int diag, index_t n, const T* a, T* x,
                     index_t incx) {
        return with(run, matrix_arguments<T>::square(storage::packed, layout, uplo, n, a), trans, diag, x,
                    incx);
    }

private:
    template <class T>
    static int with(auto run, const matrix_arguments<T>& a, int trans, int diag, T* x, index_t incx) {
        const int position = first_broken({{1, !is_layout(a.layout)},
                                           {2, !is_uplo(a.uplo)},
                                           {3, !is_transposition(trans)},
                                           {4, !is_diag(diag)},
                                           {5, a.n < 0},
                                           {6, a.has_negative_band()},
                                           {7 + a.shift(), a.ld_is_short()},
                                           {9 + a.shift(), incx == 0}});
        if (position != 0) return position;
        matrix_call<T> call = a.call(Op, trans);
        call.x = vector_at(x, a.n, incx), call.unit_diagonal = diag == unit_flag;
        run(call);
        return 0;
    }
};

template <bool Conjugates = false>
struct ger {
    template <class T>
    [[gnu::always_inline]] static int apply(auto run, int layout, index_t m, index_t n, T alpha, const T* x,
                                            index_t incx, const T* y, index_t incy, T* data, index_t lda) {
        const matrix_arguments<T> a = {storage::full, layout, 0, m, n, data, lda};
        const int position = first_broken({{1, !is_layout(layout)},
                                           {2, m < 0},
                                           {3, n < 0},
                                           {6, incx == 0},
                                           {8, incy == 0},
                                           {10, a.ld_is_short()}});
        if (position != 0) return position;
        matrix_call<T> call = a.call(vector_operation::ger);
        call.x = vector_at(x, m, incx), call.alpha = alpha;
        call.y = vector_at(y, n, incy), call.conjugates_y = Conjugates;
        run(without_transposition(call));
        return 0;
    }
};

/// syr or syr2. Packed storage has no `lda`.
template <vector_operation Op>
struct symmetric_update {
    template <class T, class... Leading>
    static int apply(auto run, int layout, int uplo, index_t n, real_t<T> alpha, const T* x, index_t incx,
                     T* data, Leading... lda)
        requires(Op == vector_operation::syr)
    {
        return with(run, stored(layout, uplo, n, data, lda...), T{alpha}, x, incx, x, incx);
    }

    template <class T, class... Leading>
    static int apply(auto run, int layout, int uplo, index_t n, T alpha, const T* x, index_t incx, const T* y,
                     index_t incy, T* data, Leading... lda)
        requires(Op == vector_operation::syr2)
    {
        return with(run, stored(layout, uplo, n, data, lda...), alpha, x, incx, y, incy);
    }

private:
    template <class T, class... Leading>
    static matrix_arguments<T> stored(int layout, int uplo, index_t n, const T* data, Leading... lda) {
        return matrix_arguments<T>::square(sizeof...(lda) > 0 ? storage::full : storage::packed, layout, uplo,
                                           n, data, lda...);
    }

    template <class T>
    static int with(auto run, const matrix_arguments<T>& a, T alpha, const T* x, index_t incx, const T* y,
                    index_t incy) {
        const int position = first_broken({{1, !is_layout(a.layout)},
                                           {2, !is_uplo(a.uplo)},
                                           {3, a.n < 0},
                                           {6, incx == 0},
                                           {8, incy == 0},
                                           {Op == vector_operation::syr ? 8 : 10, a.ld_is_short()}});
        if (position != 0) return position;
        matrix_call<T> call = a.call(Op);
        call.x = vector_at(x, a.n, incx), call.y = vector_at(y, a.n, incy), call.alpha = alpha;
        run(without_transposition(call));
        return 0;
    }
};

}  // namespace pentad::blas
