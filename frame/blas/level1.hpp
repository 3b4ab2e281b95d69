// Level 1: one routine for each list of arguments. None has an invalid argument, so each returns its result.
//
// `run` takes a vector_call to a kernel or to the engine (vector_symbol.hpp).
#pragma once

#include "frame/blas/parameters.hpp"
#include "frame/vectors/at_once.hpp"

namespace pentad::blas {

/// With a negative increment, BLAS is given the address of the last element.
template <class T>
[[gnu::always_inline]] inline stepped<T> vector_at(const T* x, index_t n, index_t increment) {
    return stepped_from(increment < 0 && n > 0 ? x - (n - 1) * increment : x, increment);
}

template <vector_operation Op, class T>
[[gnu::always_inline]] inline vector_call<T> on_two(index_t n, const T* x, index_t incx, const T* y,
                                                    index_t incy, T alpha = {}, T beta = {}) {
    return {Op, n, vector_at(x, n, incx), vector_at(y, n, incy), alpha, beta};
}

/// Unlike nrm2, these routines take a vector that does not run forward for an empty one.
template <vector_operation Op, class T>
[[gnu::always_inline]] inline vector_call<T> on_one(index_t n, const T* x, index_t incx, T alpha = {}) {
    return {.op = Op, .n = incx > 0 ? n : 0, .x = stepped_from(x, incx), .alpha = alpha};
}

template <vector_operation Op>
struct copy_or_swap {
    template <class T>
    [[gnu::always_inline]] static void apply(auto run, index_t n, const T* x, index_t incx, T* y,
                                             index_t incy) {
        run(on_two<Op>(n, x, incx, y, incy));
    }
};

struct scal {
    template <class Scalar, class T>
    [[gnu::always_inline]] static void apply(auto run, index_t n, Scalar alpha, T* x, index_t incx) {
        constexpr auto op =
            std::is_same_v<Scalar, T> ? vector_operation::scal : vector_operation::scal_by_real;
        run(on_one<op, T>(n, x, incx, alpha));
    }
};

struct axpy {
    template <class T>
    [[gnu::always_inline]] static void apply(auto run, index_t n, T alpha, const T* x, index_t incx, T* y,
                                             index_t incy) {
        run(on_two<vector_operation::axpy>(n, x, incx, y, incy, alpha));
    }
};

struct axpby {
    template <class T>
    [[gnu::always_inline]] static void apply(auto run, index_t n, T alpha, const T* x, index_t incx, T beta,
                                             T* y, index_t incy) {
        run(on_two<vector_operation::axpby>(n, x, incx, y, incy, alpha, beta));
    }
};

struct rot {
    template <class T, class R>
    [[gnu::always_inline]] static void apply(auto run, index_t n, T* x, index_t incx, T* y, index_t incy, R c,
                                             R s) {
        vector_call<T> call = on_two<vector_operation::rot>(n, x, incx, y, incy);
        call.rotation = {c, s, -s, c};
        run(call);
    }
};

struct rotm {
    /// `h` is a flag, and then the matrix by columns. The flag says which elements are implied, and not read.
    template <class R>
    [[gnu::always_inline]] static void apply(auto run, index_t n, R* x, index_t incx, R* y, index_t incy,
                                             const R* h) {
        if (n <= 0 || h[0] == -2) return;
        vector_call<R> call = on_two<vector_operation::rotm>(n, x, incx, y, incy);
        using matrix = std::array<R, 4>;
        call.rotation = h[0] < 0    ? matrix{h[1], h[3], h[2], h[4]}
                        : h[0] == 0 ? matrix{1, h[3], h[2], 1}
                                    : matrix{h[1], 1, -1, h[4]};
        run(call);
    }
};

template <bool Conjugates = false>
struct dot {
    template <class T>
    [[gnu::always_inline]] static T apply(auto run, index_t n, const T* x, index_t incx, const T* y,
                                          index_t incy) {
        vector_call<T> call = on_two<vector_operation::dot>(n, x, incx, y, incy);
        call.conjugates_x = Conjugates;
        return run(call).dot;
    }

    template <class T>
    [[gnu::always_inline]] static void apply(auto run, index_t n, const T* x, index_t incx, const T* y,
                                             index_t incy, T* result) {
        *result = apply(run, n, x, incx, y, incy);
    }
};

struct widened_dot {
    [[gnu::always_inline]] static double apply(auto run, index_t n, const float* x, index_t incx,
                                               const float* y, index_t incy) {
        return run(on_two<vector_operation::dsdot>(n, x, incx, y, incy)).sum;
    }

    [[gnu::always_inline]] static float apply(auto run, index_t n, float start, const float* x, index_t incx,
                                              const float* y, index_t incy) {
        const double sum = run(on_two<vector_operation::sdsdot>(n, x, incx, y, incy)).sum;
        return n > 0 ? static_cast<float>(start + sum) : start;
    }
};

struct asum {
    template <class T>
    [[gnu::always_inline]] static real_t<T> apply(auto run, index_t n, const T* x, index_t incx) {
        return static_cast<real_t<T>>(run(on_one<vector_operation::asum>(n, x, incx)).sum);
    }
};

struct nrm2 {
    template <class T>
    [[gnu::always_inline]] static real_t<T> apply(auto run, index_t n, const T* x, index_t incx) {
        return norm_of(run(vector_call<T>{vector_operation::nrm2, n, vector_at(x, n, incx)}).of_squares);
    }
};

/// Both languages give 0 for an empty vector.
template <index_t FirstIndex>
struct iamax {
    template <class T>
    [[gnu::always_inline]] static index_t apply(auto run, index_t n, const T* x, index_t incx) {
        const vector_call<T> call = on_one<vector_operation::iamax>(n, x, incx);
        return run(call).index + (call.n > 0 ? FirstIndex : 0);
    }
};

}  // namespace pentad::blas
