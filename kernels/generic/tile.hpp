// A tile of sums in registers, and the one place where sums are folded into C.
#pragma once

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

/// Every full tile is three vectors high. With as many columns as the registers then allow, that needs the
/// fewest loads for each FMA.
inline constexpr int tile_vectors = 3;

/// What a method's speed is reckoned with. Only the ratio of two speeds on one CPU matters.
inline constexpr int multiply_add_units = 2;

template <class Isa, class T>
inline constexpr int tile_rows = tile_vectors * Isa::bytes / sizeof(sum_t<T>);
template <class Isa, class T>
inline constexpr int tile_cols = Isa::registers / 4 / parts<T>;

/// The last two tiles share what is left evenly, since a thin one cannot keep the FMA units busy.
PENTAD_INLINE index_t next_tile_cols(index_t left, index_t most) {
    return left > most && left < 2 * most ? (left + 1) / 2 : smaller(left, most);
}

/// MV vectors down a column. There are no masks: on a ragged edge the last vector starts at `last` and
/// overlaps the one before it, whose lanes it computes again.
template <class V, int MV>
struct column {
    typename V::reg v[MV];

    template <class Source>
    PENTAD_INLINE static column load(const Source* from, index_t last = index_t{MV - 1} * V::lanes) {
        column x;
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) x.v[i] = V::load(from + (i < MV - 1 ? i * V::lanes : last));
        return x;
    }

    PENTAD_INLINE static column zero() {
        column x;
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) x.v[i] = typename V::reg{};
        return x;
    }

    PENTAD_INLINE void store(typename V::real* to, index_t last = index_t{MV - 1} * V::lanes) const {
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) V::store(to + (i < MV - 1 ? i * V::lanes : last), v[i]);
    }

    PENTAD_INLINE void add_product(const column& x, typename V::reg factor) {
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) v[i] = V::fma(x.v[i], factor, v[i]);
    }

    PENTAD_INLINE void keep() const {
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) V::keep(v[i]);
    }

    PENTAD_INLINE column operator+(const column& other) const {
        column x;
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) x.v[i] = v[i] + other.v[i];
        return x;
    }

    PENTAD_INLINE column operator*(typename V::reg factor) const {
        column x;
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) x.v[i] = v[i] * factor;
        return x;
    }

    PENTAD_INLINE column swap_parts() const {
        column x;
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) x.v[i] = V::swap_parts(v[i]);
        return x;
    }
};

/// Swapped parts times this are a complex number times i * imaginary.
template <class V>
PENTAD_INLINE typename V::reg times_i(typename V::real imaginary) {
    return V::broadcast(imaginary) * V::alternate(-1, 1);
}

// Scalars are compared in integer registers, as a tile leaves no vector one to spare.
template <class R>
PENTAD_INLINE bool is_one(const R& x) {
    return read_as<bits_of<R>>(&x) == __builtin_bit_cast(bits_of<R>, R{1});
}

template <class... R>
PENTAD_INLINE bool are_zero(const R&... x) {
    return (read_as<bits_of<R>>(&x) | ...) << 1U == 0;
}

template <class T>
PENTAD_INLINE bool all_parts_are_zero(const T& x) {
    return are_zero(reals(&x)[0], reals(&x)[parts<T> - 1]);
}

/// Whether alpha and beta are both one.
template <class T>
PENTAD_INLINE bool only_adds(const T& alpha, const T& beta) {
    if constexpr (is_complex<T>) {
        return only_adds(reals(&alpha)[0], reals(&beta)[0]) && are_zero(reals(&alpha)[1], reals(&beta)[1]);
    } else {
        return is_one(alpha) && is_one(beta);
    }
}

template <class V, int MV, int NR>
struct tile {
    using real = typename V::real;
    column<V, MV> col[NR];

    PENTAD_INLINE static tile zero() {
        tile t;
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j) t.col[j] = column<V, MV>::zero();
        return t;
    }

    /// One step of k. A complex tile is a real one with two columns for each element of B, so `Parts`
    /// neighbouring reals are read at every multiple of `cs`.
    template <int Parts = 1>
    PENTAD_INLINE void add_outer_product(const column<V, MV>& a, const real* b, index_t cs) {
        // The two halves of a very wide tile share their offsets, as each takes an integer register.
        constexpr int half = NR > 8 * Parts ? (NR + 1) / 2 : NR;
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j) {
            if (j == half) b = opaque(b + half * cs);
            const auto factor = V::broadcast(b[j % half / Parts * cs + j % Parts]);
            col[j].add_product(a, factor);
            col[j].keep();
            if constexpr (MV > 1) V::keep(factor);
        }
        if constexpr (NR > 1) a.keep();
    }

    /// The sums as elements of T. A complex one has the chains (a.re b.re, a.im b.re) and (a.re b.im,
    /// a.im b.im). Combining them only now gives the same bits when A and B trade places.
    template <class T>
    PENTAD_INLINE tile<V, MV, NR / parts<T>> elements(bool conj_a, bool conj_b) const {
        tile<V, MV, NR / parts<T>> sums;
        if constexpr (is_complex<T>) {
            const auto combine = [&](auto parts_of) PENTAD_INLINE_LAMBDA {
                PENTAD_UNROLL
                for (int j = 0; j < NR / 2; ++j) {
                    PENTAD_UNROLL
                    for (int i = 0; i < MV; ++i)
                        sums.col[j].v[i] = parts_of(col[2 * j].v[i], V::swap_parts(col[2 * j + 1].v[i]));
                }
            };
            using reg = typename V::reg;
            const reg signs = conj_a || conj_b ? V::alternate(1, -1) : V::alternate(-1, 1);
            if (!conj_a) [[likely]] {
                combine([&](reg x, reg y) PENTAD_INLINE_LAMBDA { return V::fma(y, signs, x); });
            } else if (!conj_b) {
                combine([&](reg x, reg y) PENTAD_INLINE_LAMBDA { return V::fma(x, signs, y); });
            } else {
                combine([&](reg x, reg y) PENTAD_INLINE_LAMBDA { return V::fma(x, signs, -y); });
            }
        } else {
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j) sums.col[j] = col[j];
        }
        return sums;
    }

    /// c = fma(alpha, sum, beta * c), with `ldc` and `last` in reals.
    template <class T>
    PENTAD_INLINE void fold_into(real* c, index_t ldc, index_t last, const T& alpha, const T& beta) const {
        fold_into(c, ldc, last, alpha, beta, only_adds(alpha, beta));
    }

    /// Adding gives the same bits, and where adders are units of their own, the next tile's FMAs need not
    /// wait.
    template <class T>
    PENTAD_INLINE void fold_into(real* c, index_t ldc, index_t last, const T& alpha, const T& beta,
                                 bool adds) const {
        if (!adds) [[unlikely]]
            return scale_into(c, ldc, last, alpha, beta);
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j, c = opaque(c + ldc))
            (column<V, MV>::load(c, last) + col[j]).store(c, last);
    }

    PENTAD_INLINE void scale_into(real* c, index_t ldc, index_t last, const real& alpha,
                                  const real& beta) const {
        const auto fold = [&](auto start) PENTAD_INLINE_LAMBDA {
            const auto times_alpha = V::broadcast(alpha);
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j, c = opaque(c + ldc)) {
                column<V, MV> x = start();
                x.add_product(col[j], times_alpha);
                x.store(c, last);
            }
        };
        if (is_one(beta)) {
            fold([&]() PENTAD_INLINE_LAMBDA { return column<V, MV>::load(c, last); });
        } else if (are_zero(beta) && is_one(alpha)) {  // as NumPy calls it: an addition, as in `fold_into`
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j, c = opaque(c + ldc)) (column<V, MV>::zero() + col[j]).store(c, last);
        } else if (are_zero(beta)) {
            fold([]() PENTAD_INLINE_LAMBDA { return column<V, MV>::zero(); });
        } else {
            const auto times_beta = V::broadcast(beta);
            fold([&]() PENTAD_INLINE_LAMBDA { return column<V, MV>::load(c, last) * times_beta; });
        }
    }

    /// A zero imaginary part is skipped, not multiplied, so that it does not turn Inf into NaN.
    PENTAD_INLINE void scale_into(real* c, index_t ldc, index_t last, const std::complex<real>& alpha,
                                  const std::complex<real>& beta) const {
        const real* a = reals(&alpha);
        const real* b = reals(&beta);
        if (are_zero(a[1], b[1])) return scale_into(c, ldc, last, a[0], b[0]);
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j, c = opaque(c + ldc)) {
            auto x = column<V, MV>::zero();
            if (!are_zero(b[0], b[1])) {
                const auto old = column<V, MV>::load(c, last);
                x = old * V::broadcast(b[0]);
                if (!are_zero(b[1])) x.add_product(old.swap_parts(), times_i<V>(b[1]));
            }
            x.add_product(col[j], V::broadcast(a[0]));
            if (!are_zero(a[1])) x.add_product(col[j].swap_parts(), times_i<V>(a[1]));
            x.store(c, last);
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
