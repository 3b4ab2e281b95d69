// Calls that are one call of a kernel, and the sizes at which longer ones are cut.
//
// Entry points inline this, so that a short call needs no plan. It gives the bits that the engine would. The
// sizes decide those bits, so they are constants, and do not follow the caches.
#pragma once

#include <algorithm>
#include <cmath>

#include "frame/vectors/calls.hpp"

namespace pentad::detail {

/// A reduction is the sum of blocks of this many elements, in order.
inline constexpr index_t reduction_block = 8192;
/// So many elements of a vector stay in L1 while a matrix streams past them.
template <class T>
inline constexpr index_t vector_run = 16384 / sizeof(T);
/// A matrix of so many elements is too small for a second thread.
template <class T>
inline constexpr index_t unshared_elements = 131072 / sizeof(T);
/// The order of a triangle that a kernel takes whole.
inline constexpr index_t whole_triangle = 128;

/// The length is positive, and a scalar is not one that spares reading x.
template <class T>
[[gnu::always_inline]] inline vector_result<T> run_at_once(const vector_set& set, const vector_call<T>& c) {
    using enum vector_operation;
    const vector_kernels<T>& kernels = set.of<T>();
    switch (c.op) {
        case copy: kernels.copy(c.n, c.x, c.y, c.conjugates_x); break;
        case swap: kernels.swap(c.n, c.x, c.y); break;
        // The reference multiplies by a complex zero in full, so that a NaN reaches both parts.
        case scal:
            kernels.scale(c.n, c.alpha, c.x, is_complex<T> && (std::imag(c.alpha) != 0 || c.alpha == T{}));
            break;
        case scal_by_real: kernels.scale(c.n, c.alpha, c.x, false); break;
        case axpy: kernels.axpy(c.n, c.alpha, c.x, c.y); break;
        case axpby: kernels.axpby(c.n, c.alpha, c.x, c.beta, c.y, c.conjugates_x); break;
        case rot:
        case rotm:
            kernels.rotate(c.n, c.x, c.y, c.rotation[0], c.rotation[1], c.rotation[2], c.rotation[3]);
            break;
        case dot: return {.dot = kernels.dot(c.n, c.x, c.y, c.conjugates_x)};
        case asum: return {.sum = kernels.sum_magnitudes(c.n, c.x)};
        case nrm2: return {.of_squares = kernels.sum_squares(c.n, c.x)};
        case iamax: return {.index = kernels.find_largest(c.n, c.x)};
        default:
            if constexpr (std::is_same_v<T, float>) return {.sum = set.widened_dot(c.n, c.x, c.y)};
    }
    return {};
}

/// Whether the call changes nothing, or at most scales y.
template <class T>
[[gnu::always_inline]] inline bool is_trivial(const vector_call<T>& c) {
    using enum vector_operation;
    if (c.op == scal || c.op == scal_by_real) return c.n <= 0 || c.alpha == T{1};
    return c.n <= 0 || ((c.op == axpy || c.op == axpby) && c.alpha == T{});
}

template <class T>
[[gnu::always_inline]] inline bool fits_at_once(const vector_call<T>& c) {
    return !is_trivial(c) && c.n <= (c.reduces() ? reduction_block : unshared_elements<T> / 2);
}

template <class R>
long double total_of(const squares<R>& sums) {
    constexpr long double small_scale = squares<R>::small_scale;
    constexpr long double big_scale = squares<R>::big_scale;
    return sums.small / (small_scale * small_scale) + sums.medium + sums.big / (big_scale * big_scale);
}

template <class R>
[[gnu::always_inline]] inline R norm_of(const squares<R>& sums) {
    if (sums.small == 0 && sums.big == 0) [[likely]]
        return static_cast<R>(__builtin_sqrt(sums.medium));
    return static_cast<R>(std::sqrt(total_of(sums)));
}

/// y = beta y. With beta = 0, y is not read.
template <class T>
void scale_output(const vector_kernels<T>& kernels, index_t n, T beta, stepped<T> y) {
    if (beta == T{1}) return;
    if (beta != T{}) return kernels.scale(n, beta, y, std::imag(beta) != 0);
    if (y.step == 1) {
        std::fill_n(y.data, n, T{});
    } else {
        for (index_t i = 0; i < n; ++i) *y.at(i) = T{};
    }
}

/// Computes the call and returns true, if it is small and its vectors need no copy.
template <class T>
[[gnu::always_inline]] inline bool try_at_once(const vector_kernels<T>& kernels, const matrix_call<T>& c) {
    using enum vector_operation;
    const auto is_within = [](index_t size, index_t most) { return size > 0 && size <= most; };
    const index_t most = c.stored == part::whole ? vector_run<T> : whole_triangle;
    if (!is_within(c.a.rows, most) || !is_within(c.a.cols, most) || c.alpha == T{} || c.conjugates_x)
        return false;
    if (c.stored == part::whole && (c.a.rows * c.a.cols > unshared_elements<T> || c.form == storage::band))
        return false;

    matrix_vector<T> args = {
        .a = c.a, .alpha = c.alpha, .beta = c.beta, .stored = c.stored, .conjugate = c.conjugates_a};
    const bool is_contiguous = c.x.step == 1 && c.y.step == 1;
    if (c.op == gemv && !c.transposes && c.y.step == 1) {
        args.x_across = c.x, args.y_down = c.y.data;
        kernels.add_columns(args);
    } else if (c.op == gemv && is_contiguous) {
        args.x_down = c.x.data, args.y_across = c.y;
        kernels.dot_columns(args);
    } else if (c.op == symv && is_contiguous) {
        scale_output(kernels, c.a.rows, c.beta, c.y);
        args.x_down = c.x.data, args.x_across = c.x, args.y_down = c.y.data, args.y_across = c.y;
        kernels.add_mirrored(args);
    } else if (c.op == ger && c.x.step == 1) {
        args.x_down = c.x.data, args.y_across = c.y, args.conjugate = c.conjugates_y;
        kernels.update(args);
    } else if ((c.op == syr || c.op == syr2) && is_contiguous && !c.conjugates_y) {
        args.x_down = c.x.data, args.x_across = c.x, args.conjugate = true;
        args.y_down = c.op == syr ? nullptr : c.y.data, args.y_across = c.op == syr ? c.x : c.y;
        kernels.update(args);
    } else if ((c.op == trmv || (c.op == trsv && !is_complex<T>)) && c.x.step == 1) {
        args.y_down = c.x.data, args.solves = c.op == trsv;
        args.transposes = c.transposes, args.unit_diagonal = c.unit_diagonal;
        kernels.triangle(args);
    } else {
        return false;
    }
    return true;
}

}  // namespace pentad::detail
