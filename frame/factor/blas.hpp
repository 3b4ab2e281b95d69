// The BLAS that the factorisations are written in: the engine's own, on views, with no checks and no log.
#pragma once

#include <pentad/view.hpp>

#include "frame/plan/problem.hpp"
#include "frame/vectors/crew.hpp"

namespace pentad::detail {

template <class T>
class engine_blas {
public:
    using matrix = matrix_view<T>;

    engine_blas(const resources& r, executor* threads) noexcept : r_(r), on_(threads) {}

    const resources& available() const { return r_; }
    executor* on() const { return on_; }
    const thresholds& planner() const { return r_.tuning->planner; }
    const vector_kernels<T>& kernels() const { return r_.tuning->vectors->of<T>(); }

    engine_blas on_one_thread() const {
        engine_blas alone = *this;
        alone.r_.threads = alone.r_.l3_groups = 1;
        return alone;
    }

    /// For work that threads may cut into any blocks of columns: the bits then follow neither m nor n.
    engine_blas for_any_cuts() const {
        engine_blas steady = *this;
        steady.r_.forced.no_dot = steady.r_.forced.plain_kc = true;
        return steady;
    }

    /// The threads that are repaid by moving so many bytes.
    crew crew_for(index_t bytes) const noexcept;

    /// Whether LU should halve `a`, as the product between the halves would multiply less. The
    /// updates of panels cannot, since the threads cut them.
    bool gains_by_halving(const matrix& a) const noexcept;

    /// C = alpha A B + beta C
    void multiply(T alpha, const matrix& a, const matrix& b, T beta, const matrix& c) const noexcept;

    /// One triangle of C = alpha A A* + beta C
    void update_triangle(T alpha, const matrix& a, T beta, const matrix& c, part stored) const noexcept;

    /// X = inverse(T) X
    void solve(const matrix& t, part stored, bool unit_diagonal, const matrix& x) const noexcept {
        with_triangle(operation::trsm, t, stored, unit_diagonal, x);
    }

    /// X = T X
    void multiply_triangle(const matrix& t, part stored, bool unit_diagonal, const matrix& x) const noexcept {
        with_triangle(operation::trmm, t, stored, unit_diagonal, x);
    }

    /// `to` has contiguous columns.
    void copy(const matrix& from, const matrix& to) const noexcept {
        r_.tuning->sums_of<T>().copy(to.data, to.col_stride, elements_of<const void>(from), from.rows,
                                     from.cols);
    }

private:
    void with_triangle(operation op, const matrix& t, part stored, bool unit_diagonal,
                       const matrix& x) const noexcept;

    resources r_;
    executor* on_;
};

template <blas_element T>
T conjugate_of(T x) {
    if constexpr (is_complex<T>) return std::conj(x);
    return x;
}

template <class T>
matrix_view<T> conjugate_of(matrix_view<T> x) {
    x.conjugate = is_complex<T> && !x.conjugate;
    return x;
}

/// The conjugate transpose.
template <class T>
matrix_view<T> adjoint(const matrix_view<T>& x) {
    return conjugate_of(pentad::transposed(x));
}

template <class T>
matrix_view<T> columns(const matrix_view<T>& x, range cols) {
    return x.block(0, cols.first, x.rows, cols.size());
}

template <class T>
matrix_view<T> rows(const matrix_view<T>& x, range some) {
    return x.block(some.first, 0, some.size(), x.cols);
}

/// All from element (i, j) on.
template <class T>
matrix_view<T> corner(const matrix_view<T>& x, index_t i, index_t j) {
    return x.block(i, j, x.rows - i, x.cols - j);
}

/// Where a recursion cuts n columns: near the middle, and at a multiple of `unit`, which is less than n.
constexpr index_t left_half(index_t n, index_t unit) {
    return std::max((n + unit) / (2 * unit), index_t{1}) * unit;
}

}  // namespace pentad::detail
