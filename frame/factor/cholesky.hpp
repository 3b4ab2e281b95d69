// A = L L*, and solutions with it. An upper triangle is the lower one of the transposed view.
#pragma once

#include "frame/factor/blas.hpp"
#include "frame/factor/panels.hpp"
#include "frame/plan/caches.hpp"

namespace pentad::detail {

template <class T>
class cholesky final : panel_steps {
public:
    using matrix = matrix_view<T>;

    static index_t factorise(const engine_blas<T>& blas, const matrix& a) {
        const thresholds& t = blas.planner();
        if (a.cols <= t.undivided_order) return recurse(blas, a);
        const panel_cuts cuts = cuts_for_elimination(t, a.cols, a.cols);
        cholesky steps(blas, a);
        run_panels(cuts, steps, blas.available().threads, blas.on());
        return steps.info_;
    }

    /// B = inverse(L L*) B
    static void solve(const engine_blas<T>& blas, const matrix& l, const matrix& b) {
        blas.solve(l, part::lower, false, b);
        blas.solve(adjoint(l), part::upper, false, b);
    }

private:
    /// The order of a matrix that fills a small L1.
    static constexpr index_t leaf = sizeof(T) == 16 ? 44 : 64;

    cholesky(const engine_blas<T>& blas, const matrix& a) : blas_(blas), a_(a) {}

    static index_t recurse(const engine_blas<T>& blas, const matrix& a) {
        const index_t n = a.cols;
        if (n <= leaf)
            return a.row_stride == 1 ? blas.kernels().cholesky(n, a.data, a.col_stride)
                                     : through_copy(blas, a);
        const index_t half = left_half(n, 8);
        const matrix left = columns(a, {0, half});
        if (const index_t info = factorise_columns(blas, left)) return info;
        blas.update_triangle(T{-1}, rows(left, {half, n}), T{1}, corner(a, half, half), part::lower);
        const index_t info = recurse(blas, corner(a, half, half));
        return info == 0 ? 0 : half + info;
    }

    /// A block on the diagonal, and the rows under it.
    static index_t factorise_columns(const engine_blas<T>& blas, const matrix& a) {
        const matrix top = rows(a, {0, a.cols});
        const index_t info = recurse(blas, top);
        if (info == 0)
            blas.solve(conjugate_of(top), part::lower, false, pentad::transposed(rows(a, {a.cols, a.rows})));
        return info;
    }

    [[gnu::noinline]] static index_t through_copy(const engine_blas<T>& blas, const matrix& a) {
        alignas(cache_line) std::byte room[leaf * leaf * sizeof(T)];
        const matrix copy = col_major(reinterpret_cast<T*>(room), a.rows, a.cols);
        const auto for_each_element = [&](auto visit) {
            for (index_t i = 0; i < a.rows; ++i) {
                for (index_t j = 0; j <= i; ++j) visit(a(i, j), copy(i, j));
            }
        };
        for_each_element([](const T& given, T& copied) { copied = given; });
        const index_t info = blas.kernels().cholesky(a.cols, copy.data, copy.col_stride);
        for_each_element([](T& given, const T& copied) { given = copied; });
        return info;
    }

    bool factorise(const panel& next, bool alone, int /*member*/) override {
        const index_t info = factorise_columns(alone ? blas_.on_one_thread() : blas_,
                                               columns(corner(a_, next.cols.first, 0), next.cols));
        if (info != 0) info_ = next.cols.first + info;
        return info == 0;
    }

    void update(const panel& by, range cols, bool alone, int /*member*/) override {
        const engine_blas<T> blas = (alone ? blas_.on_one_thread() : blas_).for_any_cuts();
        const matrix known = columns(a_, by.cols);
        const matrix target = columns(a_, cols);
        const range below = {cols.last, a_.rows};
        blas.update_triangle(T{-1}, rows(known, cols), T{1}, rows(target, cols), part::lower);
        blas.multiply(T{-1}, rows(known, below), adjoint(rows(known, cols)), T{1}, rows(target, below));
    }

    const engine_blas<T>& blas_;
    matrix a_;
    index_t info_ = 0;
};

}  // namespace pentad::detail
