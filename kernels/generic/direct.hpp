// Covers a row panel, or all of a tiny product, with direct tiles of the right heights.
#pragma once

#include <bit>

#include "kernels/generic/copy.hpp"
#include "kernels/generic/direct_row.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct direct {
    using sum = sum_t<T>;
    using V = widest<Isa, T>;
    using tiles = direct_tiles<T>;
    static constexpr index_t mr = tile_rows<Isa, T>;
    static constexpr index_t lanes = V::lanes / parts<T>;
    /// A tile of four vectors takes the place of two tiles of two.
    static constexpr index_t tallest = loads_are_dear<Isa> && std::is_same_v<T, sum> ? mr + lanes : mr;

    PENTAD_INLINE static void row_panel(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                        index_t n) noexcept {
        if (m > tallest) return column_panels(p, a, b, c, m, n);
        const tiles* by_cols = row_for(m, std::make_integer_sequence<int, tallest>{});
        by_cols[smaller(n, direct_row<V, T, 1>::listed) - 1](p, a, b, c, m, n);
    }

    static index_t copying_tile(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                sum* copy) {
        if constexpr (tallest > mr) {
            if (m > mr) return direct_row<V, T, 4>::copying(p, a, b, c, m, copy);
        }
        if (m > 2 * lanes) return direct_row<V, T, 3>::copying(p, a, b, c, m, copy);
        if (m > lanes) return direct_row<V, T, 2>::copying(p, a, b, c, m, copy);
        return direct_row<V, T, 1>::copying(p, a, b, c, m, copy);
    }

    static void tiny(const product<T>& p) noexcept {
        if (p.a.rs != 1 || p.m == 1 || p.m > tallest || (p.n > lanes && tiny_turns(p, lanes))) [[unlikely]]
            return tiny_in_general(p);
        row_panel(p, p.a.data, p.b.data, p.c.data, p.m, p.n);
    }

private:
    /// M rows take the widest vectors that fit inside them.
    template <int M>
    static constexpr const tiles* row_of() {
        constexpr int height = M * parts<T>;
        constexpr int fitting =
            height >= V::lanes ? V::lanes : static_cast<int>(std::bit_floor(unsigned{height}));
        return direct_row<simd<Isa, typename V::real, fitting>, T, (height + fitting - 1) / fitting>::by_cols
            .first;
    }

    template <int... M>
    PENTAD_INLINE static const tiles* row_for(index_t m, std::integer_sequence<int, M...> /*heights*/) {
        static constexpr const tiles* by_rows[] = {row_of<M + 1>()...};
        return by_rows[m - 1];
    }

    [[gnu::noinline]] static void row_panels(const product<sum>& p, const T* a, const sum* b, sum* c,
                                             index_t m, index_t n) noexcept {
        for (index_t i = 0, rows = 0; i < m; i += rows) {
            rows = next_panel_rows(m - i, mr, lanes, tallest);
            row_panel(p, a + i, b, c + i, rows, n);
        }
    }

    template <int NR>
    static void descend(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m) {
        const direct_tile<V, T, tile_vectors, NR> each(p, mr);
        const bool prefetches = p.ahead != nullptr;
        for (index_t i = 0; i < m; i += mr) {
            if (prefetches) {
                // Near the foot of these columns, the head of the next.
                const sum* later = i + 3 * mr < m ? c + i + 3 * mr : c + i + 3 * mr - m + NR * p.c.cs;
                PENTAD_UNROLL
                for (int j = 0; j < NR; ++j) prefetch_run<mr * sizeof(sum)>(later + j * p.c.cs);
            }
            each.template run<false>(a + i, b, c + i);
        }
    }

    template <int... N>
    PENTAD_INLINE static auto descend_for(index_t cols, std::integer_sequence<int, N...> /*widths*/) {
        static constexpr decltype(&descend<1>) by_cols[] = {&descend<N + 1>...};
        return by_cols[cols - 1];
    }

    /// For a short k, where the time goes into C: the tiles run down its columns, in the order of memory.
    [[gnu::noinline]] static void column_panels(const product<sum>& p, const T* a, const sum* b, sum* c,
                                                index_t m, index_t n) noexcept {
        constexpr int nr = direct_row<V, T, tile_vectors>::max_cols;
        index_t whole = m / mr * mr;
        if (m != whole && m - whole <= lanes) whole -= mr;
        for (index_t j = 0; j < n;) {
            // The ragged rows follow after a few columns, which are a whole number of their tiles too.
            const index_t first = j;
            for (const index_t last = n - j < index_t{4} * nr ? n : j + index_t{3} * nr; j < last;) {
                const index_t cols = next_tile_cols(last - j, nr);
                descend_for(cols, std::make_integer_sequence<int, nr>{})(p, a, b + j * p.b.cs, c + j * p.c.cs,
                                                                         whole);
                j += cols;
            }
            row_panels(p, a + whole, b + first * p.b.cs, c + whole + first * p.c.cs, m - whole, j - first);
        }
    }

    [[gnu::noinline]] static void tiny_in_general(const product<T>& p) noexcept {
        if (tiny_turns(p, lanes))
            return p.m == 1 && p.c.cs == 1 ? in_place(transposed(p)) : turned_through_copy(p);
        if (p.a.rs == 1 || p.m == 1) return in_place(p);
        // A single column is faster as a row that need not be copied.
        p.n == 1 ? in_place(transposed(p)) : through_copy(p);
    }

    [[gnu::noinline]] static void turned_through_copy(const product<T>& p) noexcept {
        constexpr index_t height = 4 * mr;
        alignas(line_bytes) typename V::real buffer[height * V::lanes / 2];
        product<T> turned = transposed(p);
        turned.c = {reinterpret_cast<T*>(buffer), 1, height};
        for (index_t j = 0; j < p.n; j += turned.m, turned.a.data += turned.m) {
            turned.m = next_panel_rows(p.n - j, height, lanes);
            if (!all_parts_are_zero(p.beta))
                copy<Isa, T>(turned.c.data, height, {p.c.at(0, j), p.c.cs, 1}, turned.m, p.m);
            in_place(turned);
            copy<Isa, T>(p.c.at(0, j), p.c.cs, {turned.c.data, height, 1}, p.m, turned.m);
        }
    }

    PENTAD_INLINE static void in_place(const product<T>& p) noexcept {
        // With so short a k, a tile is over before its part of C has arrived, unless C is walked down its
        // columns. With few columns, starting each row panel would cost as much as its tiles.
        constexpr index_t few = 16;
        const bool descends = p.m >= 3 * mr && p.k <= (p.n <= few ? 2 * few : few);
        if (p.m > tallest && !descends) return row_panels(p, p.a.data, p.b.data, p.c.data, p.m, p.n);
        row_panel(p, p.a.data, p.b.data, p.c.data, p.m, p.n);
    }

    [[gnu::noinline]] static void through_copy(const product<T>& p) noexcept {
        alignas(line_bytes) typename V::real buffer[mr * tiny_copy_depth * parts<T>];
        const index_t whole = (p.m + lanes - 1) & -lanes;
        const index_t fitting = whole * p.k <= mr * tiny_copy_depth ? whole : mr * (tiny_copy_depth / p.k);
        product<T> copied{p.m,      p.n,      p.k,     {reinterpret_cast<T*>(buffer), 1, fitting},
                          p.b,      p.c,      p.alpha, p.beta,
                          p.conj_a, p.conj_b, p.ahead};
        for (index_t i = 0; i < p.m; i += copied.m, copied.c.data += copied.m) {
            copied.m = next_panel_rows(p.m - i, fitting, lanes);
            copy<Isa>(reinterpret_cast<T*>(buffer), fitting, p.a.from(i, 0), copied.m, p.k);
            in_place(copied);
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
