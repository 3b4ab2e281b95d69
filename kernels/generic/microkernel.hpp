// The microkernel of the five loops: one MR x NR tile from packed panels.
#pragma once

#include "kernels/generic/direct.hpp"

namespace pentad::kernels {
namespace {

/// One step of k from packed panels.
template <class V, int MV, int Chains>
PENTAD_INLINE void add_step(tile<V, MV, Chains>& sums, const typename V::real* a, const typename V::real* b) {
    const auto a_column = column<V, MV>::load(a);
    if constexpr (V::isa::fma_by_lane) {
        PENTAD_UNROLL
        for (int j = 0; j < Chains; ++j) {
            const auto b_row = V::load(b + j / V::lanes * V::lanes);
            sums.col[j].add_product(a_column, V::broadcast(b_row[j % V::lanes]));
            sums.col[j].keep();
            V::keep(b_row);
        }
        a_column.keep();
    } else {
        sums.add_outer_product(a_column, b, 1);
    }
}

/// For a round of the k loop that reads `Count` elements of B: brings those of a later round from L2.
template <class Isa, int Count, class R>
PENTAD_INLINE void prefetch_due(const R* b) {
    constexpr int rounds_ahead = 4;
    PENTAD_UNROLL
    for (int at = 0; prefetches_in_stages<Isa> && at < Count; at += line_bytes / sizeof(R))
        prefetch(b + rounds_ahead * Count + at);
}

/// Runs the k loop over packed panels, and prefetches for the next call on the way. `Element` is that of C.
/// V::fma may be any multiply-add of 32- or 64-bit words, so the low-precision kernels use this loop too.
/// A step takes `Depth` rows of the panels, and those of B are `Pitch` long. Those of A have `Vectors`, of
/// which the tile takes the first MV. `b_share` is as for `run_paced`.
template <class V, class Element, int MV, int Chains, int Depth = 1, int Pitch = Chains, int Vectors = MV>
PENTAD_INLINE tile<V, MV, Chains> multiply_panels(const typename V::real* a, const typename V::real* b,
                                                  index_t steps, const auxinfo_t& next, index_t b_share = 0) {
    constexpr int height = MV * V::lanes;
    // GCC shuffles the sums between registers in an unrolled loop of FMAs by lane.
    constexpr int k_unroll = V::isa::fma_by_lane && std::is_floating_point_v<typename V::real> ? 1 : 4;
    constexpr int b_bytes = k_unroll * Depth * Pitch * sizeof(*b);
    constexpr bool in_stages = prefetches_in_stages<typename V::isa>;
    auto sums = tile<V, MV, Chains>::zero();
    const auto step = [&]() PENTAD_INLINE_LAMBDA {
        if constexpr (Depth == 2) {
            V::add_two_steps(sums, a, b);
        } else if constexpr (requires { V::add_step_by_lane(sums, a, b); }) {
            V::add_step_by_lane(sums, a, b);
        } else {
            add_step(sums, a, b);
        }
        a += Depth * Vectors * V::lanes;
        b += Depth * Pitch;
    };
    const auto* b_next = static_cast<const char*>(next.b_next);
    auto rounds = static_cast<index_t>(static_cast<std::uint64_t>(steps) / k_unroll);
    const index_t pace = !in_stages ? b_bytes
                         : b_share == 0
                             ? line_bytes
                             : static_cast<unsigned>(b_share) / static_cast<unsigned>(rounds + 1) + 1;
    const auto unrolled_steps = [&]() PENTAD_INLINE_LAMBDA {
        PENTAD_UNROLL
        for (int at = 0; at < (in_stages ? 1 : b_bytes); at += line_bytes) prefetch_to_l2(b_next + at);
        b_next += pace;
        prefetch_due<typename V::isa, k_unroll * Depth * Pitch>(b);
        PENTAD_UNROLL
        for (int i = 0; i < k_unroll; ++i) step();
    };

    // One column of the next C at a time, so that the misses do not queue behind each other.
    const auto* c_next = static_cast<const Element*>(next.c_next);
    const int rounds_apart = in_stages && rounds >= 2 * next.n_next ? 2 : 1;
    for (index_t columns = smaller(next.n_next, rounds); columns > 0; --columns, c_next += next.ldc_next) {
        prefetch_run<height * sizeof(*a)>(c_next);
#pragma GCC unroll 1
        for (int apart = rounds_apart; apart > 0; --apart, --rounds) unrolled_steps();
    }
    for (; rounds > 0; --rounds) unrolled_steps();
    for (index_t rest = steps & (k_unroll - 1); rest > 0; --rest) step();
    prefetch_run<2 * line_bytes>(next.a_next);
    return sums;
}

template <class Isa, class T>
PENTAD_INLINE void full_tile(const tile_args<T>& t, const auxinfo_t& next, T* c, index_t ldc,
                             index_t b_share = 0) {
    using V = widest<Isa, T>;
    multiply_panels<V, T, tile_vectors, tile_cols<Isa, T> * parts<T>>(reals(t.a), reals(t.b), t.k, next,
                                                                      b_share)
        .template elements<T>(t.conj_a, t.conj_b)
        .fold_into(reals(c), ldc * parts<T>, index_t{tile_vectors - 1} * V::lanes, t.alpha, t.beta);
}

template <class Isa, class T>
[[gnu::noinline]] void edge_tile(const tile_args<T>& t, const auxinfo_t& next) {
    constexpr index_t mr = tile_rows<Isa, T>;
    for (index_t j = 0; j < next.n_next; ++j)
        prefetch_run<mr * sizeof(T)>(static_cast<const T*>(next.c_next) + j * next.ldc_next);
    const product<T> p{t.m,     t.n,    t.k,      {t.a, 1, mr}, {t.b, tile_cols<Isa, T>, 1}, {t.c, 1, t.ldc},
                       t.alpha, t.beta, t.conj_a, t.conj_b};
    direct<Isa, T>::row_panel(p, t.a, t.b, t.c, t.m, t.n);
}

/// An edge runs in a narrower tile, which does no work on the padding.
template <class Isa, class T>
PENTAD_INLINE void any_tile(const tile_args<T>& t, const auxinfo_t& next, index_t b_share) {
    if (t.m != tile_rows<Isa, T> || t.n != tile_cols<Isa, T>) return edge_tile<Isa>(t, next);
    full_tile<Isa>(t, next, t.c, t.ldc, b_share);
}

template <class Isa, class T>
[[gnu::noinline]] void paced_microkernel(const tile_args<T>& t, const auxinfo_t& next, index_t b_share) {
    any_tile<Isa>(t, next, b_share);
}

template <class Isa, class T>
void microkernel(const tile_args<T>& t, const auxinfo_t& next) {
    if constexpr (prefetches_in_stages<Isa>) {
        paced_microkernel<Isa>(t, next, 0);
    } else {
        any_tile<Isa>(t, next, 0);
    }
}

/// For kernels with a single tile shape: calls whole(c, ldc) on C or, at an edge, on a padded copy of it.
template <int MR, int NR, class Args, class Whole>
PENTAD_INLINE void on_whole_tile(const Args& t, Whole whole) {
    using element = std::remove_pointer_t<decltype(t.c)>;
    alignas(line_bytes) real_t<element> storage[MR * NR * parts<element>];
    auto* const buffer = reinterpret_cast<element*>(storage);
    const bool edge = t.m != MR || t.n != NR;
    if (edge && t.beta != element{}) {
        for (index_t j = 0; j < NR; ++j) {
            for (index_t i = 0; i < MR; ++i)
                buffer[i + j * MR] = t.c[smaller(i, t.m - 1) + smaller(j, t.n - 1) * t.ldc];
        }
    }
    whole(edge ? buffer : t.c, edge ? MR : t.ldc);
    if (edge) {
        for (index_t j = 0; j < t.n; ++j)
            __builtin_memcpy(t.c + j * t.ldc, buffer + j * MR, t.m * sizeof(element));
    }
}

template <class Isa, class T>
void single_shape_microkernel(const tile_args<T>& t, const auxinfo_t& next) {
    on_whole_tile<tile_rows<Isa, T>, tile_cols<Isa, T>>(
        t, [&](T* c, index_t ldc) PENTAD_INLINE_LAMBDA { full_tile<Isa>(t, next, c, ldc); });
}

}  // namespace
}  // namespace pentad::kernels
