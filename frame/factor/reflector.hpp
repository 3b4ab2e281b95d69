// Householder reflectors, H = I - tau v v*, one at a time. They are stored as LAPACK stores them: v begins
// with a one that is left out, and lies where its column had the elements that it cleared.
#pragma once

#include "frame/factor/blas.hpp"
#include "frame/plan/caches.hpp"
#include "frame/vectors/at_once.hpp"
#include "frame/vectors/engine.hpp"

namespace pentad::detail {

template <class T>
[[gnu::always_inline]] inline vector_result<T> run(const vector_call<T>& call, const crew& workers) {
    return fits_at_once(call) ? run_at_once(*workers.tuning.vectors, call) : execute(call, workers);
}

template <class T>
[[gnu::always_inline]] inline void run(const matrix_call<T>& call, const crew& workers) {
    if (!try_at_once(workers.kernels<T>(), call)) execute(call, workers);
}

/// The arithmetic of `make_reflector` in the type `Wide`, in which no square overflows or vanishes.
template <class Wide, class T>
T reflect_onto_first(const crew& workers, index_t n, T* x, Wide rest_squared) {
    using real = real_t<T>;
    const Wide re = std::real(*x);
    const Wide im = std::imag(*x);
    if (rest_squared == 0 && im == 0) return T{};
    const Wide beta = -std::copysign(std::sqrt(re * re + im * im + rest_squared), re);
    const auto narrowed = [](Wide a, Wide b) -> T {
        if constexpr (is_complex<T>) return {static_cast<real>(a), static_cast<real>(b)};
        return static_cast<real>(a);
    };
    const auto scale_rest = [&](T by) {
        run(vector_call<T>{vector_operation::scal, n - 1, {x + 1}, {}, by}, workers);
    };

    // The rest is divided by x[0] - beta. If the reciprocal of that is out of range, a power of two goes
    // first.
    Wide divisor_re = re - beta;
    Wide divisor_im = im;
    constexpr Wide limit = sizeof(real) == 4 ? 0x1p100 : 0x1p900;
    if (const Wide size = std::abs(beta); size < 1 / limit || size > limit) [[unlikely]] {
        const Wide power = size < 1 ? limit : 1 / limit;
        scale_rest(static_cast<real>(power));
        divisor_re *= power, divisor_im *= power;
    }
    if constexpr (is_complex<T>) {
        const Wide inverse = 1 / (divisor_re * divisor_re + divisor_im * divisor_im);
        scale_rest(narrowed(divisor_re * inverse, -divisor_im * inverse));
    } else {
        scale_rest(static_cast<T>(1 / divisor_re));
    }
    *x = static_cast<real>(beta);
    return narrowed((beta - re) / beta, -im / beta);
}

/// Finds the H for which H* x is a real multiple of the first axis, and stores both in x. Returns tau.
template <class T>
T make_reflector(const crew& workers, index_t n, T* x) {
    const squares<real_t<T>> rest =
        run(vector_call<T>{vector_operation::nrm2, n - 1, {x + 1}}, workers).of_squares;
    const auto is_moderate = [](double part) {
        return part == 0 || (std::abs(part) > 0x1p-500 && std::abs(part) < 0x1p500);
    };
    if (rest.small == 0 && rest.big == 0 && is_moderate(std::real(*x)) && is_moderate(std::imag(*x)))
        [[likely]]
        return reflect_onto_first(workers, n, x, rest.medium);
    return reflect_onto_first(workers, n, x, total_of(rest));
}

/// C = H* C by level 2. The one at the top of v is in place.
template <class T>
void reflect(const crew& workers, T tau, T* v, const matrix_view<T>& c) {
    constexpr index_t most_cols = 128;
    alignas(cache_line) std::byte room[most_cols * sizeof(T)];
    for (const range cols : blocks({0, c.cols}, most_cols)) {
        matrix_call<T> call = {
            .op = vector_operation::gemv,
            .form = storage::full,
            .stored = part::whole,
            .a = full_matrix(&c(0, cols.first), c.rows, cols.size(), c.col_stride, part::whole),
            .x = {v},
            .y = {reinterpret_cast<T*>(room)},
            .alpha = tau,
            .beta = T{},
            .transposes = true,
            .conjugates_a = is_complex<T>};
        run(call, workers);
        call.op = vector_operation::ger, call.alpha = T{-1};
        call.transposes = call.conjugates_a = false, call.conjugates_y = is_complex<T>;
        run(call, workers);
    }
}

/// The same for columns that are too short to repay two calls of a kernel.
template <class T>
void reflect_by_elements(T tau, const T* v, const matrix_view<T>& c) {
    for (index_t j = 0; j < c.cols; ++j) {
        T* const column = &c(0, j);
        T weight = column[0];
        for (index_t i = 1; i < c.rows; ++i) weight += conjugate_of(v[i]) * column[i];
        weight *= conjugate_of(tau);
        for (index_t i = 0; i < c.rows; ++i) column[i] -= v[i] * weight;
    }
}

/// QR by level 2, for a matrix that is small or has few columns.
template <class T>
void reflect_each_column(const engine_blas<T>& blas, const matrix_view<T>& a, T* tau) {
    constexpr index_t few_elements = 64 / (parts<T> * parts<T>);
    // One crew for every pass, so that each thread keeps its rows in its own cache.
    const crew workers = blas.crew_for(capped(a.rows) * index_t{2 * sizeof(T)});
    for (index_t j = 0; j < std::min(a.rows, a.cols); ++j) {
        T* const v = &a(j, j);
        tau[j] = make_reflector(workers, a.rows - j, v);
        if (tau[j] == T{} || j + 1 == a.cols) continue;
        const matrix_view<T> later = corner(a, j, j + 1);
        const T diagonal = std::exchange(*v, T{1});
        later.rows* later.cols <= few_elements ? reflect_by_elements(tau[j], v, later)
                                               : reflect(workers, tau[j], v, later);
        *v = diagonal;
    }
}

}  // namespace pentad::detail
