// Tiles that take their strides at run time. They serve unpacked operands and the edges of packed ones.
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

template <class Isa>
PENTAD_INLINE void prefetch_burst(lookahead& ahead) {
    constexpr auto fetch = prefetches_in_stages<Isa> ? prefetch_to_l2 : prefetch;
    index_t offset = ahead.offset;
    for (index_t pairs = ahead.burst; pairs > 0; --pairs) {
        fetch(ahead.run + offset);
        fetch(ahead.run + offset + line_bytes);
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

/// Tiles of MV vectors by NR elements. What they share is worked out once, as a short k has no time for it.
template <class V, class T, int MV, int NR>
struct direct_tile {
    using sum = sum_t<T>;
    using real = typename V::real;

    const product<sum>& p;
    index_t last;
    index_t k = p.k;
    index_t lda = p.a.cs * parts<T>, ldc = p.c.cs * parts<T>;
    index_t rs_b = p.b.rs * parts<T>, cs_b = p.b.cs * parts<T>;
    bool adds = only_adds(p.alpha, p.beta);

    PENTAD_INLINE direct_tile(const product<sum>& shared, index_t m)
        : p(shared), last(MV == 1 ? 0 : m * parts<T> - V::lanes) {}

    /// With `Copies`, A is also stored at `copy`, which hides packing behind the FMAs.
    template <bool LooksAhead, bool Copies = false>
    PENTAD_INLINE void run(const T* a_tile, const sum* b_tile, sum* c_tile, sum* copy = nullptr) const {
        const auto* a = opaque(reals(a_tile));
        const real* b = opaque(reals(b_tile));
        real* c = opaque(reals(c_tile));
        lookahead* const ahead = LooksAhead ? p.ahead : nullptr;
        if (ahead != nullptr) {
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j) prefetch_run<MV * V::lanes * sizeof(real)>(c + j * ldc);
        }

        auto sums = tile<V, MV, NR * parts<T>>::zero();
        index_t left = k;
        do {
            index_t steps = left;
            if (ahead != nullptr) {
                prefetch_burst<typename V::isa>(*ahead);
                steps = smaller(left, ahead->interval);
            }
            left -= steps;
            do {
                const auto a_column = column<V, MV>::load(a, last);
                if constexpr (Copies) {
                    if constexpr (prefetches_in_stages<typename V::isa>)
                        prefetch_run<MV * line_bytes>(a + 16 * lda);
                    a_column.store(reals(copy), last);
                    copy += (MV > tile_vectors ? MV : tile_vectors) * V::lanes / parts<T>;
                }
                sums.template add_outer_product<parts<T>>(a_column, b, cs_b);
                a += lda;
                b += rs_b;
            } while (--steps != 0);
        } while (left != 0);

        sums.template elements<T>(p.conj_a, p.conj_b).fold_into(c, ldc, last, p.alpha, p.beta, adds);
    }
};

template <class T>
using direct_tiles = void (*)(const product<sum_t<T>>&, const T* a, const sum_t<T>* b, sum_t<T>* c, index_t m,
                              index_t n) noexcept;

/// The tiles of every width for one height.
template <class V, class T, int MV>
struct direct_row {
    using sum = sum_t<T>;
    using tiles = direct_tiles<T>;

    static constexpr bool widens =
        !std::is_same_v<T, sum>;  // bound by its loads, so more columns gain little
    static constexpr int by_registers = (V::isa::registers - (MV > 3 ? MV + 1 : 4)) / MV;
    static constexpr int usual_cols = (widens ? 4 : by_registers < 8 ? by_registers : 8) / parts<T>;
    static constexpr bool is_extra_wide = loads_are_dear<typename V::isa> && MV == 2 &&
                                          sizeof(typename V::reg) == V::isa::bytes &&
                                          std::is_floating_point_v<T>;
    static constexpr int max_cols = is_extra_wide ? 12 : usual_cols;
    static constexpr index_t listed = loads_are_dear<typename V::isa> ? 24 : 16;

    /// The last tiles share what is left evenly, since a thin one cannot keep the FMA units busy.
    static constexpr int next_width(int n) {
        const int count = (n + max_cols - 1) / max_cols;
        return n == listed ? max_cols : (n + count - 1) / count;
    }

    /// The widest tiles. Only they can prefetch, and in a copy of their own, since just asking slows small
    /// products.
    template <bool LooksAhead = false>
    [[gnu::noinline]] static void sweep(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                        index_t n) noexcept {
        if constexpr (!LooksAhead) {
            if (p.ahead != nullptr) return sweep<true>(p, a, b, c, m, n);
        }
        const direct_tile<V, T, MV, max_cols> each(p, m);
        do {
            each.template run<LooksAhead>(a, b, c);
            n -= max_cols;
            if (n == 0) return;
            b += max_cols * each.cs_b / parts<T>;
            c += max_cols * each.ldc / parts<T>;
        } while (n >= listed || n % max_cols == 0);
        by_cols.first[n - 1](p, a, b, c, m, n);
    }

    template <int NR>
    [[gnu::noinline]] static void narrow(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                                         index_t /*n*/) noexcept {
        direct_tile<V, T, MV, NR>(p, m).template run<false>(a, b, c);
    }

    template <int NR>
    static void narrow_first(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m,
                             index_t n) noexcept {
        narrow<NR>(p, a, b, c, m, NR);
        by_cols.first[n - NR - 1](p, a, b + NR * p.b.cs, c + NR * p.c.cs, m, n - NR);
    }

    template <int N>
    static constexpr tiles first_of() {
        if constexpr (next_width(N) == max_cols) {
            return &sweep<>;
        } else if constexpr (next_width(N) == N) {
            return &narrow<N>;
        } else {
            return &narrow_first<next_width(N)>;
        }
    }

    static index_t copying(const product<sum>& p, const T* a, const sum* b, sum* c, index_t m, sum* copy) {
        direct_tile<V, T, MV, usual_cols>(p, m).template run<true, true>(a, b, c, copy);
        return usual_cols;
    }

    struct table {
        tiles first[listed];
    };
    template <int... N>
    static constexpr table tabulate(std::integer_sequence<int, N...> /*counts*/) {
        return {{first_of<N + 1>()...}};
    }
    static const table by_cols;
};

template <class V, class T, int MV>
constinit const typename direct_row<V, T, MV>::table direct_row<V, T, MV>::by_cols =
    tabulate(std::make_integer_sequence<int, listed>{});

}  // namespace
}  // namespace pentad::kernels
