// Single elements: arithmetic on them, and their spreading over a register.
//
// std::complex will not do. Its functions have external linkage, and its product looks for infinities.
#pragma once

#include "kernels/generic/vectors/runs.hpp"

namespace pentad::kernels {
namespace {

/// The imaginary part of a real T takes part in nothing.
template <class Isa, class T>
struct number {
    using real = real_t<T>;
    real re = 0, im = 0;

    PENTAD_INLINE static number at(const T* x) { return {reals(x)[0], is_complex<T> ? reals(x)[1] : 0}; }
    PENTAD_INLINE void store(T* to) const {
        reals(to)[0] = re;
        if constexpr (is_complex<T>) reals(to)[1] = im;
    }

    PENTAD_INLINE number conjugated_if(bool conjugates) const { return {re, conjugates ? -im : im}; }
    PENTAD_INLINE number operator-() const { return {-re, -im}; }
    PENTAD_INLINE number operator+(number x) const { return {re + x.re, is_complex<T> ? im + x.im : 0}; }
    PENTAD_INLINE number operator*(real x) const { return {re * x, is_complex<T> ? im * x : 0}; }
    PENTAD_INLINE number operator*(number x) const {
        if constexpr (is_complex<T>) return {fma(-im, x.im, re * x.re), fma(re, x.im, im * x.re)};
        return {re * x.re};
    }

    PENTAD_INLINE number plus_product(number x, number y) const {
        if constexpr (is_complex<T>)
            return {fma(-x.im, y.im, fma(x.re, y.re, re)), fma(x.re, y.im, fma(x.im, y.re, im))};
        return {fma(x.re, y.re, re)};
    }

    /// A zero imaginary part of a scalar is skipped, so that it does not turn Inf into NaN.
    PENTAD_INLINE number scaled_by(number scalar) const {
        return !is_complex<T> || are_zero(scalar.im) ? *this * scalar.re : *this * scalar;
    }

private:
    PENTAD_INLINE static real fma(real x, real y, real z) {
        if constexpr (!Isa::fused) {
            return x * y + z;
        } else if constexpr (sizeof(real) == 4) {
            return __builtin_fmaf(x, y, z);
        } else {
            return __builtin_fma(x, y, z);
        }
    }
};

/// An element that multiplies whole vectors: x times it is x * direct + swap_parts(x) * crossed.
template <class Isa, class T>
struct factor {
    using V = widest<Isa, T>;
    typename V::reg direct, crossed;

    PENTAD_INLINE static factor of(number<Isa, T> x, bool conjugates_vectors = false) {
        if constexpr (is_complex<T>) {
            const auto flipped = V::alternate(1, -1);
            const auto re = V::broadcast(x.re);
            const auto im = V::broadcast(x.im);
            return conjugates_vectors ? factor{re * flipped, im} : factor{re, im * -flipped};
        } else {
            return {V::broadcast(x.re), typename V::reg{}};
        }
    }

    template <class N, int MV>
    PENTAD_INLINE void add_product(column<N, MV>& sums, const column<N, MV>& x) const {
        sums.add_product(x, narrowed<N>(direct));
        if constexpr (is_complex<T>) sums.add_product(x.swap_parts(), narrowed<N>(crossed));
    }

    template <class N, int MV>
    PENTAD_INLINE column<N, MV> times(const column<N, MV>& x) const {
        auto product = x * narrowed<N>(direct);
        if constexpr (is_complex<T>) product.add_product(x.swap_parts(), narrowed<N>(crossed));
        return product;
    }
};

}  // namespace
}  // namespace pentad::kernels
