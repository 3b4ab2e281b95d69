// Element-by-element passes over C: folding sums that were computed apart, and epilogues.
#pragma once

#include <limits>

#include "kernels/generic/lane_sums.hpp"
#include "kernels/generic/narrow.hpp"

namespace pentad::kernels {
namespace {

/// `count` is in reals. A ragged column starts with two vectors that overlap.
template <class Isa, class T, int Lanes = widest<Isa, T>::lanes>
PENTAD_INLINE void fold_column(real_t<T>* c, const real_t<T>* sums, index_t count, const T& alpha,
                               const T& beta) {
    using V = simd<Isa, real_t<T>, Lanes>;
    index_t i = 0;
    if constexpr (Lanes > parts<T>) {
        if (count < Lanes) return fold_column<Isa, T, Lanes / 2>(c, sums, count, alpha, beta);
        if (const index_t extra = count % Lanes; extra != 0) {
            tile<V, 2, 1>{{column<V, 2>::load(sums, extra)}}.fold_into(c, 0, extra, alpha, beta);
            i = Lanes + extra;
        }
    }
    for (; i < count; i += Lanes)
        tile<V, 1, 1>{{column<V, 1>::load(sums + i)}}.fold_into(c + i, 0, 0, alpha, beta);
}

template <class Isa, class T>
void fold(const fold_args<T>& shared) {
    const fold_args<T> f = shared;  // a copy, which no store can change
    for (index_t j = 0; j < f.n; ++j) {
        const index_t first = j + f.top < 0 ? 0 : j + f.top;
        const index_t rows = smaller(f.m, j + f.bottom) - first;
        fold_column<Isa>(reals(f.c + first + j * f.ldc), reals(f.sums + first + j * f.ld), rows * parts<T>,
                         f.alpha, f.beta);
    }
}

/// One added to an exponent of all ones carries into the sign.
template <class Isa, class T>
bool are_finite(const T* x, index_t count) {
    using real = real_t<T>;
    using bits = bits_of<real>;
    constexpr int lanes = widest<Isa, T>::lanes;
    constexpr auto exponent = __builtin_bit_cast(bits, std::numeric_limits<real>::infinity());
    constexpr auto one = __builtin_bit_cast(bits, std::numeric_limits<real>::min());
    vec<bits, lanes> carries{};
    index_t i = 0;
    for (; i + lanes <= count * parts<T>; i += lanes)
        carries |= (read_as<vec<bits, lanes>>(reals(x) + i) & exponent) + one;
    const auto few = combine_segments(carries, [](auto a, auto b) PENTAD_INLINE_LAMBDA { return a | b; });
    bits any = 0;
    PENTAD_UNROLL
    for (int lane = 0; lane < segment_lanes<real>; ++lane) any |= few[lane];
    for (; i < count * parts<T>; ++i) any |= (read_as<bits>(reals(x) + i) & exponent) + one;
    return any < exponent + one;
}

template <class V, class... Rest>
PENTAD_INLINE typename V::reg polynomial(typename V::reg x, float highest, Rest... rest) {
    auto y = V::broadcast(highest);
    ((y = V::fma(y, x, V::broadcast(rest))), ...);
    return y;
}

/// x / 2^exponent, for floats and an exponent from 0 to 126.
template <class V, class Reg>
PENTAD_INLINE Reg over_two_to(Reg x, Reg exponent) {
    const auto whole = __builtin_convertvector(exponent, vec<std::int32_t, V::width>);
    const Reg fraction = exponent - __builtin_convertvector(whole, Reg);
    return x *
           polynomial<V>(fraction, 0.00010938758F, -0.001275717F, 0.00958006F, -0.055491038F, 0.24022436F,
                         -0.69314706F, 1.0F) *
           __builtin_bit_cast(Reg, (127 - whole) << 23);
}

/// x / (1 + exp(-x)) = max(x, 0) - |x| e / (1 + e) with e = exp(-|x|), which overflows nowhere.
template <class V>
PENTAD_INLINE typename V::reg silu(typename V::reg x) {
    using reg = typename V::reg;
    constexpr typename V::real negligible =
        sizeof(typename V::real) == 4 ? 86 : 700;  // just short of underflow
    const reg magnitude = x < 0 ? -x : x;
    const reg a = magnitude < negligible ? magnitude : reg{};
    reg e = a;
    if constexpr (sizeof(typename V::real) == 4) {
        e = over_two_to<V>(V::broadcast(1), a * 1.44269504F);
    } else {
        for (int i = 0; i < V::width; ++i) e[i] = __builtin_exp(-a[i]);
    }
    return V::fma(-a, e / (e + 1), x < 0 ? reg{} : x);
}

/// x Phi(x) = max(x, 0) - |x| Phi(-|x|), which cancels nowhere. For floats, Phi(-a) is exp(-a^2 / 2) times a
/// polynomial in 1 / (1 + a / 4), a least-squares fit with a relative error under 2e-7.
template <class V>
PENTAD_INLINE typename V::reg gelu(typename V::reg x) {
    using reg = typename V::reg;
    constexpr typename V::real negligible =
        sizeof(typename V::real) == 4 ? 12.5 : 37;  // just short of underflow
    const reg magnitude = x < 0 ? -x : x;
    const reg a = magnitude < negligible ? magnitude : reg{};
    reg tail;
    if constexpr (sizeof(typename V::real) == 4) {
        const reg t = 1.0F / V::fma(a, V::broadcast(0.25F), V::broadcast(1.0F));
        tail = t * polynomial<V>(t, 0.026016291F, -0.15480143F, 0.30146754F, -0.21338086F, 0.20809528F,
                                 0.02973049F, 0.10470317F, 0.09836142F, 0.099808F);
        tail = over_two_to<V>(tail, a * a * 0.72134752F);
    } else {
        tail = a;
        for (int i = 0; i < V::width; ++i) tail[i] = 0.5 * __builtin_erfc(a[i] * 0.70710678118654752);
    }
    return V::fma(-a, tail, x < 0 ? reg{} : x);
}

/// x = activation(x + row_bias[i] + col_bias[j]), then clamped.
template <class T>
struct pointwise {
    const T* row_bias;
    const T* col_bias;
    activation function;
    bool clamps;
    T low, high;
    bool col_bias_first;  // for a turned tile, whose biases must still be added in the same order
};

/// The comparisons are written so that a NaN passes through.
template <class V, int MV, class T>
PENTAD_INLINE void finish_rows(const pointwise<T>& how, T* c, index_t ldc, index_t& i, index_t m, index_t n) {
    using reg = typename V::reg;
    for (; i + index_t{MV} * V::lanes <= m; i += index_t{MV} * V::lanes) {
        for (index_t j = 0; j < n; ++j) {
            auto x = column<V, MV>::load(c + i + j * ldc);
            const auto map = [&](auto function) PENTAD_INLINE_LAMBDA {
                PENTAD_UNROLL
                for (int v = 0; v < MV; ++v) x.v[v] = function(x.v[v]);
            };
            const auto add_col_bias = [&](reg y)
                                          PENTAD_INLINE_LAMBDA { return y + V::broadcast(how.col_bias[j]); };
            if (how.col_bias != nullptr && how.col_bias_first) map(add_col_bias);
            if (how.row_bias != nullptr) x = x + column<V, MV>::load(how.row_bias + i);
            if (how.col_bias != nullptr && !how.col_bias_first) map(add_col_bias);
            if (how.function == activation::relu)
                map([](reg y) PENTAD_INLINE_LAMBDA { return y < 0 ? reg{} : y; });
            if (how.function == activation::gelu) map([](reg y) PENTAD_INLINE_LAMBDA { return gelu<V>(y); });
            if (how.function == activation::silu) map([](reg y) PENTAD_INLINE_LAMBDA { return silu<V>(y); });
            if (how.clamps) {
                map([&](reg y) PENTAD_INLINE_LAMBDA { return y < how.low ? V::broadcast(how.low) : y; });
                map([&](reg y) PENTAD_INLINE_LAMBDA { return y > how.high ? V::broadcast(how.high) : y; });
            }
            x.store(c + i + j * ldc);
        }
    }
}

/// Whether vectors should run along the rows of a matrix with m of them.
template <class T>
PENTAD_INLINE bool runs_along_rows(strided<T> x, index_t m) {
    return x.cs == 1 && (x.rs != 1 || m == 1);
}

template <class Isa, class T>
PENTAD_INLINE void finish_reals(const finish_args& f, const T* row_bias, const T* col_bias) {
    const epilogue& steps = f.steps;
    if (row_bias == nullptr && col_bias == nullptr && steps.function == activation::none && !steps.clamps)
        return;
    const bool turned = runs_along_rows(f.tile, f.m);
    const pointwise<T> how{turned ? col_bias : row_bias,
                           turned ? row_bias : col_bias,
                           steps.function,
                           steps.clamps,
                           static_cast<T>(steps.low),
                           static_cast<T>(steps.high),
                           turned != f.col_bias_first};
    T* const c = static_cast<T*>(f.tile.data);
    const index_t ldc = turned ? f.tile.rs : f.tile.cs;
    const index_t m = turned ? f.n : f.m;
    const index_t n = turned ? f.m : f.n;
    index_t i = 0;
    finish_rows<widest<Isa, T>, tile_vectors>(how, c, ldc, i, m, n);
    finish_rows<widest<Isa, T>, 1>(how, c, ldc, i, m, n);
    finish_rows<simd<Isa, T, 1>, 1>(how, c, ldc, i, m, n);
}

/// A complex C takes only biases.
template <class T>
PENTAD_INLINE void finish_complex(const finish_args& f, const T* row_bias, const T* col_bias) {
    if (row_bias == nullptr && col_bias == nullptr) return;
    for (index_t j = 0; j < f.n; ++j) {
        for (index_t i = 0; i < f.m; ++i) {
            real_t<T>* const x = reals(f.tile.as<T>().at(i, j));
            for (int part = 0; part < 2; ++part) {
                if (row_bias != nullptr) x[part] += reals(row_bias + i)[part];
                if (col_bias != nullptr) x[part] += reals(col_bias + j)[part];
            }
        }
    }
}

/// For a C of 16-bit floats, whose sums wait in a buffer, and have yet to meet the scalars.
template <class Isa>
struct narrow_tile {
    strided<float> sums;
    strided<void> c;
    index_t m, n;

    explicit narrow_tile(const finish_args& f)
        : sums(f.tile.as<float>()),
          c{const_cast<void*>(f.c.at(f.row, f.col)), f.c.rs, f.c.cs},
          m(f.m),
          n(f.n) {
        if (runs_along_rows(f.tile, f.m)) sums = sums.transposed(), c = c.transposed(), m = f.n, n = f.m;
    }

    template <class Narrow>
    void meet_scalars(float alpha, float beta) const {
        using W = widest<Isa, float>;
        const auto fold = [&]<class V>(V, index_t i, index_t j) PENTAD_INLINE_LAMBDA {
            const auto start =
                are_zero(beta) ? typename V::reg{} : V::load(c.template as<const Narrow>().at(i, j)) * beta;
            V::store(sums.at(i, j), V::fma(V::load(sums.at(i, j)), V::broadcast(alpha), start));
        };
        for (index_t j = 0; j < n; ++j) {
            index_t i = 0;
            for (; c.rs == 1 && i + W::lanes <= m; i += W::lanes) fold(W{}, i, j);
            for (; i < m; ++i) fold(simd<Isa, float, 1>{}, i, j);
        }
    }
};

template <class Isa, class T>
void finish_in_place(const finish_args& f) {
    const T* const row_bias = f.steps.row_bias.from<T>(f.row);
    const T* const col_bias = f.steps.col_bias.from<T>(f.col);
    if constexpr (is_complex<T>) {
        finish_complex(f, row_bias, col_bias);
    } else {
        finish_reals<Isa>(f, row_bias, col_bias);
    }
    if (f.steps.on_tile != nullptr) f.steps.on_tile(f.steps.state, f.tile, f.m, f.n, f.row, f.col);
}

template <class Isa, class T>
void finish(const finish_args& f) {
    if constexpr (std::is_same_v<T, float>) {
        if (f.c.type.bytes == 2) {
            const narrow_tile<Isa> tile(f);
            const auto alpha = f.alpha.as<float>();
            const auto beta = f.beta.as<float>();
            f.c.type == type_of<bfloat16> ? tile.template meet_scalars<bfloat16>(alpha, beta)
                                          : tile.template meet_scalars<float16>(alpha, beta);
            finish_in_place<Isa, T>(f);
            return deliver<Isa>(tile.c, f.c.type, {tile.sums.data, 1, tile.sums.cs}, tile.m, tile.n);
        }
    }
    finish_in_place<Isa, T>(f);
}

}  // namespace
}  // namespace pentad::kernels
