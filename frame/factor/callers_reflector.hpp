// Applies a block reflector that the caller formed: LAPACK's larfb, through which the rest of LAPACK does all
// its work with Q.
//
// It may be of any width, so unlike `block_reflector` it copies no triangle, and works in the caller's
// memory.
#pragma once

#include "frame/factor/blas.hpp"
#include "frame/factor/calls.hpp"

namespace pentad::detail {

/// For some columns of C. W is the workspace for them.
template <class T>
void apply_callers_reflector(const engine_blas<T>& blas, const factor_call<T>& call, const matrix_view<T>& c,
                             const matrix_view<T>& w) {
    const matrix_view<T>& v = call.a;
    const range square = call.backward ? range{v.rows - v.cols, v.rows} : range{0, v.cols};
    const range rest = call.backward ? range{0, square.first} : range{square.last, v.rows};
    const part of_v = call.backward ? part::upper : part::lower;
    const matrix_view<T> beside = rows(c, square);
    blas.copy(pentad::transposed(beside), pentad::transposed(w));
    blas.multiply_triangle(adjoint(rows(v, square)), transposed(of_v), true, w);
    blas.multiply(T{1}, adjoint(rows(v, rest)), rows(c, rest), T{1}, w);
    blas.multiply_triangle(call.t, call.stored, false, w);
    blas.multiply(T{-1}, rows(v, rest), w, T{1}, rows(c, rest));
    blas.multiply_triangle(rows(v, square), of_v, true, w);
    if (c.col_stride == 1) {
        for (index_t i = 0; i < w.rows; ++i) blas.kernels().axpy(w.cols, T{-1}, {&w(i, 0)}, {&beside(i, 0)});
        return;
    }
    for (index_t j = 0; j < w.cols; ++j) {
        for (index_t i = 0; i < w.rows; ++i) beside(i, j) -= w(i, j);
    }
}

/// The columns of C are independent, so each thread takes some through every step while they are in its
/// cache.
template <class T>
void apply_callers_reflector(const engine_blas<T>& blas, const factor_call<T>& call) {
    const index_t n = call.b.cols;
    const index_t few = blas.planner().tiny_extent;
    if (n <= few) return apply_callers_reflector(blas, call, call.b, call.work);
    const resources& r = blas.available();
    if (r.threads == 1 || n < r.threads * few)
        return apply_callers_reflector(blas.for_any_cuts(), call, call.b, call.work);
    crew(*r.tuning, {.threads = r.threads}, blas.on()).for_each_share(n, 8, [&](range cols) {
        apply_callers_reflector(blas.on_one_thread().for_any_cuts(), call, columns(call.b, cols),
                                columns(call.work, cols));
    });
}

}  // namespace pentad::detail
