// A product of reflectors in the form that gemm can apply: H(1) H(2) ... H(n) = I - V T V*.
//
// The top of V shares its place with R, and T is a triangle. Both are kept here as whole squares with zeros,
// since at their size a product with trmm's shape costs more than the zeros do.
#pragma once

#include "frame/factor/blas.hpp"
#include "frame/vectors/at_once.hpp"

namespace pentad::detail {

template <class T>
struct block_reflector {
    using matrix = matrix_view<T>;

    matrix top, rest;  // V
    matrix t;

    static constexpr index_t room_for(index_t width) { return 2 * width * width; }

    /// For the reflectors that are, or will be, stored in these columns. `form` and `join` fill it in.
    static block_reflector over(const matrix& stored, T* room) {
        const index_t n = stored.cols;
        std::fill_n(room, room_for(n), T{});
        return {col_major(room, n, n), rows(stored, {n, stored.rows}), col_major(room + n * n, n, n)};
    }

    /// Some of the reflectors, over the rows that they change.
    block_reflector part(range some) const {
        return {columns(corner(top, some.first, 0), some), columns(rest, some), rows(columns(t, some), some)};
    }

    /// For a few reflectors.
    void form(const engine_blas<T>& blas, const matrix& stored, const T* tau) const {
        const index_t n = t.cols;
        for (index_t j = 0; j < n; ++j) {
            top(j, j) = T{1};
            for (index_t i = j + 1; i < top.rows; ++i) top(i, j) = stored(i, j);
        }
        project(blas, top, rest, t);
        for (index_t j = 0; j < n; ++j) {
            for (index_t i = 0; i < j; ++i) {
                T sum = {};
                for (index_t p = i; p < j; ++p) sum += t(i, p) * t(p, j);
                t(i, j) = -tau[j] * sum;
            }
            t(j, j) = tau[j];
            for (index_t i = j + 1; i < n; ++i) t(i, j) = T{};
        }
    }

    /// Completes T, once the reflectors on each side of `cut` are formed.
    void join(const engine_blas<T>& blas, index_t cut, T* scratch) const {
        const block_reflector left = part({0, cut});
        const block_reflector right = part({cut, t.cols});
        const matrix between = t.block(0, cut, cut, t.cols - cut);
        const matrix halfway = col_major(scratch, between.rows, between.cols);
        block_reflector{corner(left.top, cut, 0), left.rest, {}}.project(blas, right.top, right.rest,
                                                                         between);
        blas.multiply(T{-1}, left.t, between, T{}, halfway);
        blas.multiply(T{1}, halfway, right.t, T{}, between);
    }

    /// C = H C, or H* C. The scratch has two elements for each reflector and each column of C.
    void apply(const engine_blas<T>& blas, bool as_adjoint, const matrix& c, T* scratch) const {
        const matrix c_top = rows(c, {0, top.rows});
        const matrix c_rest = rows(c, {top.rows, c.rows});
        const matrix projected = col_major(scratch, t.rows, c.cols);
        const matrix weights = col_major(scratch + t.rows * c.cols, t.rows, c.cols);
        project(blas, c_top, c_rest, projected);
        blas.multiply(T{1}, as_adjoint ? adjoint(t) : t, projected, T{}, weights);
        blas.multiply(T{-1}, top, weights, T{1}, c_top);
        blas.multiply(T{-1}, rest, weights, T{1}, c_rest);
    }

private:
    /// W = V* C
    void project(const engine_blas<T>& blas, const matrix& c_top, const matrix& c_rest,
                 const matrix& w) const {
        blas.multiply(T{1}, adjoint(top), c_top, T{}, w);
        blas.multiply(T{1}, adjoint(rest), c_rest, T{1}, w);
    }
};

}  // namespace pentad::detail
