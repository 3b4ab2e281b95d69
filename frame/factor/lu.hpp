// P A = L U, and solutions with it.
#pragma once

#include "frame/factor/exchanges.hpp"
#include "frame/factor/panels.hpp"

namespace pentad::detail {

template <class T>
class lu final : panel_steps {
public:
    using matrix = matrix_view<T>;

    static index_t factorise(const engine_blas<T>& blas, const matrix& a, const exchange_list& exchanges) {
        const thresholds& t = blas.planner();
        const index_t pivots = std::min(a.rows, a.cols);
        if (a.cols <= t.undivided_order && a.cols <= a.rows) return recurse(blas, a, exchanges);
        if (a.cols <= a.rows && blas.gains_by_halving(a))
            return in_halves<&lu::factorise>(blas, a, exchanges, a.cols / 2);
        const panel_cuts cuts = cuts_for_elimination(t, pivots, a.cols);
        lu steps(blas, a, exchanges);
        run_panels(cuts, steps, blas.available().threads, blas.on());

        // Left of a panel the exchanges have waited, so that each column comes into the cache once for them.
        const crew workers = blas.crew_for(capped(pivots) * capped(pivots) * cache_line / 2);
        index_t count = 0;
        for (panel p = cuts.first(); p.cols.last < pivots; p = cuts.after(p)) ++count;
        workers.for_each(count, [&](index_t task) {
            const index_t number = from_both_ends(task, count);  // which evens out the shares
            panel p = cuts.first();
            while (p.number < number) p = cuts.after(p);
            exchange_rows(blas.on_one_thread(), columns(a, p.cols), exchanges, {p.cols.last, pivots});
        });
        return steps.info_;
    }

    /// B = inverse(A) B, or the same with the transpose.
    static void solve(const engine_blas<T>& blas, const matrix& factors, const exchange_list& exchanges,
                      bool transposes, const matrix& b) {
        const matrix t = transposes ? pentad::transposed(factors) : factors;
        if (!transposes) exchange_rows(blas, b, exchanges, {0, b.rows});
        blas.solve(t, part::lower, !transposes, b);
        blas.solve(t, part::upper, transposes, b);
        if (transposes) exchange_rows(blas, b, exchanges, {0, b.rows}, true);
    }

private:
    lu(const engine_blas<T>& blas, const matrix& a, const exchange_list& exchanges)
        : blas_(blas), a_(a), exchanges_(exchanges) {}

    /// For no more columns than rows.
    static index_t recurse(const engine_blas<T>& blas, const matrix& a, const exchange_list& exchanges) {
        const index_t n = a.cols;
        const index_t leaf = std::max<index_t>(blas.planner().lu_leaf_cols / parts<T>, 1);
        // A split of so small a matrix costs more than its products gain.
        if (n <= leaf || a.rows <= short_lu_height<T>) {
            index_t found[widest_lu_panel];
            const index_t info = blas.kernels().lu(a.rows, n, a.data, a.col_stride, found);
            for (index_t j = 0; j < n; ++j) exchanges.set(j, found[j]);
            return info;
        }
        return in_halves<recurse>(blas, a, exchanges, left_half(n, leaf));
    }

    template <index_t (*FactoriseHalf)(const engine_blas<T>&, const matrix&, const exchange_list&)>
    static index_t in_halves(const engine_blas<T>& blas, const matrix& a, const exchange_list& exchanges,
                             index_t half) {
        const index_t n = a.cols;
        const matrix left = columns(a, {0, half});
        const index_t left_info = FactoriseHalf(blas, left, exchanges);
        eliminate(blas, left, exchanges, columns(a, {half, n}));
        const index_t right_info = FactoriseHalf(blas, corner(a, half, half), exchanges.from(half));
        exchange_rows(blas, left, exchanges, {half, n});
        return left_info == 0 && right_info != 0 ? half + right_info : left_info;
    }

    /// Does to `later` columns what was done to those that are now `factors`.
    static void eliminate(const engine_blas<T>& blas, const matrix& factors, const exchange_list& exchanges,
                          const matrix& later) {
        const range top = {0, factors.cols};
        const range below = {factors.cols, factors.rows};
        exchange_rows(blas, later, exchanges, top);
        blas.solve(rows(factors, top), part::lower, true, rows(later, top));
        blas.multiply(T{-1}, rows(factors, below), rows(later, top), T{1}, rows(later, below));
    }

    matrix under(const panel& p, range cols) const { return columns(corner(a_, p.cols.first, 0), cols); }

    bool factorise(const panel& next, bool alone, int /*member*/) override {
        const index_t info = recurse(alone ? blas_.on_one_thread() : blas_, under(next, next.cols),
                                     exchanges_.from(next.cols.first));
        if (info_ == 0 && info != 0) info_ = next.cols.first + info;
        return true;
    }

    void update(const panel& by, range cols, bool alone, int /*member*/) override {
        eliminate((alone ? blas_.on_one_thread() : blas_).for_any_cuts(), under(by, by.cols),
                  exchanges_.from(by.cols.first), under(by, cols));
    }

    const engine_blas<T>& blas_;
    matrix a_;
    exchange_list exchanges_;
    index_t info_ = 0;
};

}  // namespace pentad::detail
