// Tiles of dot products, for operands that both run along k. A passes once; B is expected to stay in cache.
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct dot {
    using sum = sum_t<T>;
    using V = widest<Isa, T>;
    using real = typename V::real;
    using reg = typename V::reg;
    using segment = simd<Isa, real, segment_lanes<real>>;

    static constexpr int chains = 4;  // for each column: four real rows, or two complex ones
    static constexpr int rows = chains / parts<T>;
    static constexpr index_t lanes = V::lanes / parts<T>;
    static constexpr int max_cols = Isa::registers == 16 ? 3 : 6;
    using sums_column = column<V, chains>;

    static void run(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m, index_t n) {
        const index_t tiles = (n + max_cols - 1) / max_cols;
        const index_t narrow = n / tiles;
        const index_t wide_tiles = n - narrow * tiles;
        // The tiles of one group of rows each prefetch their share of the next group.
        const index_t pace = (V::lanes * static_cast<index_t>(sizeof(real_t<T>)) + tiles - 1) / tiles;
        const index_t share = p.k * static_cast<index_t>(sizeof(T)) / tiles;
        // A lone tile on long rows looks along them until they near their end, as the next group is too far
        // off to stay in L1.
        constexpr index_t along = 1024 / sizeof(T);
        const bool looks_along = tiles == 1 && p.k >= 2 * along;
        const index_t distance = looks_along ? along : rows * p.a.rs;
        const index_t turn = looks_along ? (p.k - along) / lanes * lanes : p.k;
        for (index_t i = 0; i < m; i += rows, a += rows * p.a.rs, c += rows * p.c.rs) {
            const auto* ahead = reinterpret_cast<const char*>(a + distance);
            for (index_t t = 0, j = 0; t < tiles; ++t, ahead += share) {
                const index_t cols = narrow + (t < wide_tiles ? 1 : 0);
                tile_for(cols, std::make_integer_sequence<int, max_cols>{})(
                    p, {a, b + j * p.b.cs, c + j * p.c.cs, smaller<index_t>(rows, m - i), ahead, pace,
                        a + turn, (rows * p.a.rs - turn - along) * static_cast<index_t>(sizeof(T))});
                j += cols;
            }
        }
    }

private:
    struct place {
        const T* a;
        const sum* b;
        sum* c;
        index_t m;
        const char* ahead;
        index_t pace;   // bytes that `ahead` advances for each step
        const T* turn;  // when A gets here, `ahead` leaps
        index_t leap;
    };
    using tile_function = void (*)(const product<sum>&, const place&);

    template <int... N>
    PENTAD_INLINE static tile_function tile_for(index_t cols, std::integer_sequence<int, N...> /*widths*/) {
        static constexpr tile_function by_cols[] = {&one_tile<N + 1>...};
        return by_cols[cols - 1];
    }

    template <int NR>
    static void one_tile(const product<sum>& p, const place& at) {
        const index_t length = p.k * parts<T>;
        const index_t cs_b = p.b.cs * parts<T>;
        const auto* a = reals(at.a);
        const real* b = reals(at.b);
        index_t row[rows];  // missing rows repeat the last live one
        PENTAD_UNROLL
        for (int i = 0; i < rows; ++i)
            row[i] = i == 0 ? 0 : smaller<index_t>(i, at.m - 1) * p.a.rs * parts<T>;

        auto sums = tile<V, chains, NR>::zero();
        const auto step = [&](index_t offset, auto mask) PENTAD_INLINE_LAMBDA {
            reg b_part[NR];
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j) b_part[j] = mask(V::load(b + j * cs_b + offset));
            PENTAD_UNROLL
            for (int i = 0; i < rows; ++i) {
                reg a_part = mask(V::load(a + row[i] + offset));
                PENTAD_UNROLL
                for (int part = 0; part < parts<T>; ++part) {
                    const int chain = i * parts<T> + part;
                    if (part == 1) a_part = V::swap_parts(a_part);
                    PENTAD_UNROLL
                    for (int j = 0; j < NR; ++j)
                        sums.col[j].v[chain] = V::fma(a_part, b_part[j], sums.col[j].v[chain]);
                    if constexpr (NR > 1) V::keep(a_part);
                }
            }
        };
        const auto all = [](reg x) PENTAD_INLINE_LAMBDA { return x; };

        const char* ahead = at.ahead;
        const auto* const turn = reals(at.turn);
        const auto* const end = a + length / V::lanes * V::lanes;
        for (; a != end; a += V::lanes, b += V::lanes, ahead += at.pace) {
            PENTAD_UNROLL
            for (int i = 0; i < rows; ++i) prefetch(ahead + row[i] * static_cast<index_t>(sizeof(*a)));
            step(0, all);
            if (a == turn) ahead += at.leap;
        }
        const index_t rest = length % V::lanes;
        if (rest > 0) {
            // Lanes that were summed already are cleared in both operands, so no zero meets an Inf.
            const auto fresh = lane_numbers(std::make_integer_sequence<int, V::lanes>{}) >=
                               static_cast<real>(V::lanes - rest);
            step(rest - V::lanes, [&](reg x) PENTAD_INLINE_LAMBDA { return fresh ? x : reg{}; });
        }

        tile<segment, chains / segment::lanes, NR> totals;
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j) totals.col[j] = add_lanes(signed_chains(sums.col[j], p));
        fold(totals, p, at);
    }

    template <int... I>
    PENTAD_INLINE static reg lane_numbers(std::integer_sequence<int, I...> /*lanes*/) {
        return reg{static_cast<real>(I)...};
    }

    /// A complex row has the chains (a.re b.re, a.im b.im) and (a.im b.re, a.re b.im).
    PENTAD_INLINE static sums_column signed_chains(sums_column x, const product<sum>& p) {
        if constexpr (is_complex<T>) {
            const real a_sign = p.conj_a ? -1 : 1;
            const real b_sign = p.conj_b ? -1 : 1;
            PENTAD_UNROLL
            for (int i = 0; i < chains; i += 2) {
                x.v[i] *= V::alternate(1, -a_sign * b_sign);
                x.v[i + 1] *= V::alternate(a_sign, b_sign);
            }
        }
        return x;
    }

    template <class Reg>
    PENTAD_INLINE static typename segment::reg add_segments(Reg x) {
        if constexpr (constexpr int half = lanes_of<Reg> / 2; half >= segment::lanes) {
            return add_segments(pick<0, half>(x, x) + pick<half, half>(x, x));
        } else {
            return x;
        }
    }

    /// Lane i of the result is the total of chain i, summed in the same order wherever it lies in a tile.
    PENTAD_INLINE static column<segment, chains / segment::lanes> add_lanes(const sums_column& x) {
        const auto pairs = [](reg a, reg b)
                               PENTAD_INLINE_LAMBDA { return zip<false>(a, b) + zip<true>(a, b); };
        if constexpr (segment::lanes == 4) {
            return {{add_segments(pairs(pairs(x.v[0], x.v[2]), pairs(x.v[1], x.v[3])))}};
        } else {
            return {{add_segments(pairs(x.v[0], x.v[1])), add_segments(pairs(x.v[2], x.v[3]))}};
        }
    }

    template <int MV, int NR>
    PENTAD_INLINE static void fold(const tile<segment, MV, NR>& totals, const product<sum>& p,
                                   const place& at) {
        if (at.m == rows && p.c.rs == 1) {
            totals.fold_into(reals(at.c), p.c.cs * parts<T>, chains - segment::lanes, p.alpha, p.beta);
            return;
        }
        real spilled[NR * chains];
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j) totals.col[j].store(spilled + j * chains);
        fold_elements(spilled, NR, p, at);
    }

    [[gnu::noinline]] static void fold_elements(const real* totals, index_t n, const product<sum>& p,
                                                const place& at) {
        using element = simd<Isa, real, parts<T>>;
        for (index_t j = 0; j < n; ++j) {
            for (index_t i = 0; i < at.m; ++i) {
                const tile<element, 1, 1> total{
                    {column<element, 1>::load(totals + j * chains + i * parts<T>)}};
                total.fold_into(reals(at.c + i * p.c.rs + j * p.c.cs), 0, 0, p.alpha, p.beta);
            }
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
