// Tiles that take their strides at run time. They serve unpacked operands and the edges of packed ones.
#pragma once

#include <bit>

#include "kernels/generic/copy.hpp"
#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

PENTAD_INLINE void prefetch_burst(lookahead& ahead) {
    index_t offset = ahead.offset;
    for (index_t pairs = ahead.burst; pairs > 0; --pairs) {
        prefetch(ahead.run + offset);
        prefetch(ahead.run + offset + line_bytes);
        offset += index_t{2} * line_bytes;
        if (offset < ahead.run_bytes) continue;
        offset = 0;
        ahead.run += ahead.stride;
        if (--ahead.runs > 0) continue;
        ahead = ahead.then != nullptr ? *ahead.then : lookahead{};
        return;
    }
    ahead.offset = offset;
}

/// Computes one tile, MV vectors by NR elements. With `Copies`, A is also stored at `copy`, which hides
/// packing behind the FMAs.
template <class V, class T, int MV, int NR, bool LooksAhead, bool Copies = false>
PENTAD_INLINE void direct_tile(const product<sum_t<T>>& p, const T* a_tile, const sum_t<T>* b_tile,
                               sum_t<T>* c, index_t m, sum_t<T>* copy = nullptr) {
    using real = typename V::real;
    constexpr int chains = NR * parts<T>;
    constexpr int height = MV * V::lanes;
    const index_t last = MV == 1 ? 0 : m * parts<T> - V::lanes;
    lookahead* const ahead = LooksAhead ? p.ahead : nullptr;
    if (ahead != nullptr) {
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j) prefetch_run<height * sizeof(real)>(c + j * p.c.cs);
    }

    auto sums = tile<V, MV, chains>::zero();
    const auto* a = reals(a_tile);
    const real* b = reals(b_tile);
    const index_t lda = p.a.cs * parts<T>;
    const index_t rs_b = p.b.rs * parts<T>;
    const index_t cs_b = p.b.cs * parts<T>;
    index_t left = p.k;
    do {
        index_t steps = left;
        if (ahead != nullptr) {
            prefetch_burst(*ahead);
            steps = smaller(left, ahead->interval);
        }
        left -= steps;
        do {
            const auto a_column = column<V, MV>::load(a, last);
            if constexpr (Copies) {
                a_column.store(reals(copy), last);
                copy += tile_rows<typename V::isa, T>;
            }
            sums.template add_outer_product<parts<T>>(a_column, b, cs_b);
            a += lda;
            b += rs_b;
        } while (--steps != 0);
    } while (left != 0);

    sums.template elements<T>(p.conj_a, p.conj_b)
        .fold_into(reals(c), p.c.cs * parts<T>, last, p.alpha, p.beta);
}

/// The tiles of every width for one height.
template <class V, class T, int MV>
struct direct_row {
    using sum = sum_t<T>;
    using tiles = typename kernel_slots<T>::tiles;

    static constexpr bool widens =
        !std::is_same_v<T, sum>;  // bound by its loads, so more columns gain little
    static constexpr int by_registers = (V::isa::registers - 4) / MV;
    static constexpr int max_cols = (widens ? 4 : by_registers < 8 ? by_registers : 8) / parts<T>;
    static constexpr index_t listed = 16;

    /// The last tiles share what is left evenly, since a thin one cannot keep the FMA units busy.
    static constexpr int next_width(int n) {
        const int count = (n + max_cols - 1) / max_cols;
        return n == listed ? max_cols : (n + count - 1) / count;
    }

    /// Only the widest tile can prefetch, and in a copy of its own, since just asking slows small products.
    template <int NR, bool LooksAhead = false>
    [[gnu::noinline]] static void sweep(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                        index_t n) {
        if constexpr (NR == max_cols && !LooksAhead) {
            if (p.ahead != nullptr) return sweep<NR, true>(p, a, b, c, m, n);
        }
        do {
            direct_tile<V, T, MV, NR, LooksAhead>(p, a, b, c, m);
            n -= NR;
            if (n == 0) return;
            b += NR * p.b.cs;
            c += NR * p.c.cs;
        } while (NR == max_cols && (n >= listed || n % NR == 0));
        by_cols.first[smaller(n, listed) - 1](p, a, b, c, m, n);
    }

    static index_t copying(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m, sum* copy) {
        direct_tile<V, T, MV, max_cols, true, true>(p, a, b, c, m, copy);
        return max_cols;
    }

    struct table {
        tiles first[listed];
    };
    template <int... N>
    static constexpr table tabulate(std::integer_sequence<int, N...> /*counts*/) {
        return {{&sweep<next_width(N + 1)>...}};
    }
    static const table by_cols;
};

template <class V, class T, int MV>
constinit const typename direct_row<V, T, MV>::table direct_row<V, T, MV>::by_cols =
    tabulate(std::make_integer_sequence<int, listed>{});

template <class Isa, class T>
struct direct {
    using sum = sum_t<T>;
    using V = widest<Isa, T>;
    using tiles = typename kernel_slots<T>::tiles;
    static constexpr index_t mr = tile_rows<Isa, T>;
    static constexpr index_t lanes = V::lanes / parts<T>;

    PENTAD_INLINE static void row_panel(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                        index_t n) {
        if (m > mr) return column_panels(p, a, b, c, m, n);
        const tiles* by_cols = row_for(m, std::make_integer_sequence<int, mr>{});
        by_cols[smaller(n, direct_row<V, T, 1>::listed) - 1](p, a, b, c, m, n);
    }

    static index_t copying_tile(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                sum* copy) {
        if (m > 2 * lanes) return direct_row<V, T, 3>::copying(p, a, b, c, m, copy);
        if (m > lanes) return direct_row<V, T, 2>::copying(p, a, b, c, m, copy);
        return direct_row<V, T, 1>::copying(p, a, b, c, m, copy);
    }

    static void tiny(const product<T>& p) {
        if (p.a.rs != 1 && p.m > 1) return tiny_copied(p);
        if (p.m > mr && !descends(p.m, p.n, p.k, mr))
            return row_panels(p, p.a.data, p.b.data, p.c.data, p.m, p.n);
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
                                             index_t m, index_t n) {
        for (index_t i = 0, rows = 0; i < m; i += rows) {
            rows = next_panel_rows(m - i, mr, lanes);
            row_panel(p, a + i, b, c + i, rows, n);
        }
    }

    template <int NR>
    static void descend(const product<sum>& shared, const T* a, const sum* b, sum* c, index_t m) {
        const product<sum> p = shared;  // a copy, which no store can change
        const bool prefetches = p.ahead != nullptr;
        for (index_t i = 0; i < m; i += mr) {
            if (prefetches) {
                // Near the foot of these columns, the head of the next.
                const sum* later = i + 3 * mr < m ? c + i + 3 * mr : c + i + 3 * mr - m + NR * p.c.cs;
                PENTAD_UNROLL
                for (int j = 0; j < NR; ++j) prefetch_run<mr * sizeof(sum)>(later + j * p.c.cs);
            }
            direct_tile<V, T, tile_vectors, NR, false>(p, a + i, b, c + i, mr);
        }
    }

    template <int... N>
    PENTAD_INLINE static auto descend_for(index_t cols, std::integer_sequence<int, N...> /*widths*/) {
        static constexpr decltype(&descend<1>) by_cols[] = {&descend<N + 1>...};
        return by_cols[cols - 1];
    }

    /// For a short k, where the time goes into C: the tiles run down its columns, in the order of memory.
    [[gnu::noinline]] static void column_panels(const product<sum>& p, const T* a, const sum* b, sum* c,
                                                index_t m, index_t n) {
        constexpr int nr = direct_row<V, T, tile_vectors>::max_cols;
        index_t whole = m / mr * mr;
        if (m != whole && m - whole <= lanes) whole -= mr;
        for (index_t j = 0; j < n;) {
            // The ragged rows follow after a few columns, which are a whole number of their tiles too.
            const index_t first = j;
            for (const index_t last = n - j < index_t{4} * nr ? n : j + index_t{3} * nr; j < last;) {
                const index_t cols = last - j > nr && last - j < index_t{2} * nr
                                         ? (last - j + 1) / 2
                                         : smaller<index_t>(last - j, nr);
                descend_for(cols, std::make_integer_sequence<int, nr>{})(p, a, b + j * p.b.cs, c + j * p.c.cs,
                                                                         whole);
                j += cols;
            }
            row_panels(p, a + whole, b + first * p.b.cs, c + whole + first * p.c.cs, m - whole, j - first);
        }
    }

    [[gnu::noinline]] static void tiny_copied(const product<T>& p) {
        if (p.n == 1) {  // as a single row, the product has nothing to copy
            const product<T> row = transposed(p);
            return row_panel(row, row.a.data, row.b.data, row.c.data, 1, row.n);
        }
        alignas(line_bytes) typename V::real buffer[mr * tiny_copy_depth * parts<T>];
        auto* const panel = reinterpret_cast<T*>(buffer);
        const index_t height = descends(p.m, p.n, p.k, mr) ? mr * (tiny_copy_depth / p.k) : mr;
        const product<T> copied{p.m,     p.n,    p.k,      {panel, 1, height}, p.b,    p.c,
                                p.alpha, p.beta, p.conj_a, p.conj_b,           p.ahead};
        for (index_t i = 0, rows = 0; i < p.m; i += rows) {
            rows = next_panel_rows(p.m - i, height, lanes);
            copy<Isa>(panel, height, p.a.from(i, 0), rows, p.k);
            row_panel(copied, panel, p.b.data, p.c.data + i, rows, p.n);
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
