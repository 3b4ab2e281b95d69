// Tiles of dot products, for operands that both run along k. A passes once; B is expected to stay in cache.
#pragma once

#include "kernels/generic/lane_sums.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct dot {
    using sum = sum_t<T>;
    using V = widest<Isa, T>;
    using real = typename V::real;
    using reg = typename V::reg;
    using segment = segment_of<V>;

    static constexpr int chains = 4;  // for each column: four real rows, or two complex ones
    static constexpr int rows = chains / parts<T>;
    static constexpr int max_cols = Isa::registers == 16 ? 3 : 6;
    using sums_column = column<V, chains>;

    static void run(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m, index_t n) noexcept {
        const advance by_tile{rows * p.a.rs, 0, rows * p.c.rs};
        if (n <= max_cols && p.ahead == nullptr) return sweep_for(n)(p, a, b, c, m, by_tile);
        // Where four columns are too many for a tile, they can stand in for its four rows.
        const bool turns = can_turn && n % chains == 0 && m >= chains * max_cols;
        const index_t done =
            turns ? in_blocks<can_turn>(p, a, b, c, m, n) : in_blocks<false>(p, a, b, c, m, n);
        if (done < m) across(p, a + done * p.a.rs, b, c + done * p.c.rs, m - done, n, by_tile);
    }

private:
    static constexpr bool can_turn = !is_complex<T> && max_cols < chains;

    /// From one tile to the next, in elements.
    struct advance {
        index_t a, b, c;
    };

    /// Whole tiles, a few at a time, so that their rows stay in L1 for all the columns. Returns the rows
    /// done.
    template <bool Turned>
    static index_t in_blocks(const product<sum>& given, const T* a, const sum* b, sum* c, index_t m,
                             index_t n) {
        constexpr index_t height = Turned ? max_cols : rows;
        constexpr index_t run_bytes = 1024;  // of each row of a tile, in one block
        const index_t tiles = m / height;
        const index_t row_bytes = given.k * index_t{sizeof(T)};
        const index_t block = (run_bytes + row_bytes - 1) / row_bytes;

        // Memory delivers most to a few long streams, so each row of a tile then takes its own part of A.
        const bool spreads = given.ahead != nullptr;
        const index_t step = spreads ? 1 : height;
        const advance by_tile{step * given.a.rs, 0, step * given.c.rs};
        product<sum> p = given;
        if (spreads) p.a.rs *= tiles, p.c.rs *= tiles;
        const bool has_gaps = spreads && given.a.rs != given.k;

        for (index_t i = 0; i < tiles; i += block, a += block * by_tile.a, c += block * by_tile.c) {
            const index_t count = smaller(block, tiles - i);
            for (index_t t = 0; has_gaps && t < count; ++t)
                prefetch_rows(a + (block + t) * by_tile.a, p.a.rs, height, smaller(row_bytes, run_bytes));
            if constexpr (Turned) {
                const product<sum> turned = transposed(p);
                for (index_t j = 0; j < n; j += chains)
                    sweep<max_cols>(turned, b + j * p.b.cs, a, c + j * p.c.cs, count * rows,
                                    {0, by_tile.a, by_tile.c});
            } else {
                across(p, a, b, c, count * rows, n, by_tile);
            }
        }
        return tiles * height;
    }

    /// The hardware does not follow a stream across a gap.
    static void prefetch_rows(const T* first, index_t rs, index_t count, index_t bytes) {
        for (index_t i = 0; i < count; ++i) {
            for (index_t at = 0; at < bytes; at += line_bytes)
                prefetch(reinterpret_cast<const char*>(first + i * rs) + at);
        }
    }

    PENTAD_INLINE static void across(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                     index_t n, const advance& by_tile) {
        for (index_t j = 0, cols = 0; j < n; j += cols) {
            cols = next_tile_cols(n - j, max_cols);
            sweep_for(cols)(p, a, b + j * p.b.cs, c + j * p.c.cs, m, by_tile);
        }
    }

    template <int... N>
    PENTAD_INLINE static auto sweep_for(index_t cols, std::integer_sequence<int, N...> /*widths*/) {
        static constexpr decltype(&sweep<1, T, sum>) by_cols[] = {&sweep<N + 1, T, sum>...};
        return by_cols[cols - 1];
    }
    PENTAD_INLINE static auto sweep_for(index_t cols) {
        return sweep_for(cols, std::make_integer_sequence<int, max_cols>{});
    }

    template <int NR, class A, class B>
    [[gnu::noinline]] static void sweep(const product<sum>& p, const A* a, const B* b, sum* c, index_t m,
                                        const advance& by_tile) {
        const bool adds = only_adds(p.alpha, p.beta);
        const index_t length = p.k * parts<T>;
        const index_t whole = length & -V::lanes;
        // Lanes of the last step that were summed already are cleared in both operands, so no zero meets an
        // Inf.
        const auto fresh = lane_numbers<V>() >= static_cast<real>(V::lanes - (length - whole));

        for (; m > 0; m -= rows, a = opaque(a + by_tile.a), b = opaque(b + by_tile.b), c += by_tile.c) {
            const real_t<A>* row[rows];  // missing rows repeat the first
            PENTAD_UNROLL
            for (int i = 0; i < rows; ++i) row[i] = reals(i < m ? a + i * p.a.rs : a);

            auto sums = tile<V, chains, NR>::zero();
            const auto step = [&](index_t offset, auto mask) PENTAD_INLINE_LAMBDA {
                reg b_part[NR];
                PENTAD_UNROLL
                for (int j = 0; j < NR; ++j) b_part[j] = mask(V::load(reals(b + j * p.b.cs) + offset));
                PENTAD_UNROLL
                for (int i = 0; i < rows; ++i) {
                    reg a_part = mask(V::load(row[i] + offset));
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
                if constexpr (NR > 1) {
                    PENTAD_UNROLL
                    for (int j = 0; j < NR; ++j) sums.col[j].keep(), V::keep(b_part[j]);
                }
            };
            index_t offset = 0;
            do {
                step(offset, [](reg x) PENTAD_INLINE_LAMBDA { return x; });
                offset = opaque(offset + V::lanes);
            } while (offset != whole);
            if (whole != length)
                step(opaque(length - V::lanes),
                     [&](reg x) PENTAD_INLINE_LAMBDA { return fresh ? x : reg{}; });

            tile<segment, chains / segment::lanes, NR> totals;
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j) totals.col[j] = add_lanes(signed_chains(sums.col[j], p));
            fold(totals, p, c, m, adds);
        }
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

    /// Rows that are apart or missing pass through a buffer. A missing one is the first again.
    template <int MV, int NR>
    PENTAD_INLINE static void fold(const tile<segment, MV, NR>& totals, const product<sum>& p, sum* c,
                                   index_t m, bool adds) {
        constexpr index_t last = chains - segment::lanes;
        const index_t ldc = p.c.cs * parts<T>;
        if (m >= rows && p.c.rs == 1) return totals.fold_into(reals(c), ldc, last, p.alpha, p.beta, adds);

        real* place[chains];
        PENTAD_UNROLL
        for (int i = 0; i < chains; ++i)
            place[i] = reals(i / parts<T> < m ? c + i / parts<T> * p.c.rs : c) + i % parts<T>;
        real buffer[NR * chains];
        if (adds || !all_parts_are_zero(p.beta)) {
            PENTAD_UNROLL
            for (int i = 0; i < NR * chains; i += segment::lanes) {
                typename segment::reg x{};
                PENTAD_UNROLL
                for (int lane = 0; lane < segment::lanes; ++lane)
                    x[lane] = place[i % chains + lane][i / chains * ldc];
                segment::store(buffer + i, x);
            }
        }
        totals.fold_into(buffer, chains, last, p.alpha, p.beta, adds);
        PENTAD_UNROLL
        for (int i = 0; i < NR * chains; ++i) place[i % chains][i / chains * ldc] = buffer[i];
    }
};

}  // namespace
}  // namespace pentad::kernels
