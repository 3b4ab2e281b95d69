// Tiles for a large A whose columns are contiguous, and a narrow C.
//
// A tile that walked all of k would touch a new page at every step. These read a few columns of A side by
// side, top to bottom, which memory delivers at full speed, and pause their chains of FMAs in a buffer in
// between.
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct stream {
    using sum = sum_t<T>;
    using V = widest<Isa, T>;
    using real = typename V::real;
    static constexpr index_t mr = tile_rows<Isa, T>;
    static constexpr int nr = tile_cols<Isa, T>;
    static constexpr int height = tile_vectors * V::lanes;

    static void run(const product<sum>& p, const stream_args<sum>& args) {
        by_width(p, args, std::make_integer_sequence<int, nr>{});
    }

private:
    /// Far enough down a column to cover the latency of memory.
    static constexpr index_t rows_ahead = 384 / sizeof(T);

    template <int... N>
    PENTAD_INLINE static void by_width(const product<sum>& p, const stream_args<sum>& args,
                                       std::integer_sequence<int, N...> /*widths*/) {
        static constexpr void (*narrow[])(const product<sum>&,
                                          const stream_args<sum>&) = {&sweep<N + 1, false>...};
        static constexpr void (*wide[])(const product<sum>&,
                                        const stream_args<sum>&) = {&sweep<N + 1, true>...};
        (args.n > nr ? wide : narrow)[(args.n - 1) % nr](p, args);
    }

    /// The last columns of C, which may be fewer than NR, come first and read A. If there are `Others`, they
    /// may read a copy.
    template <int Last, bool Others>
    static void sweep(const product<sum>& p, const stream_args<sum>& shared) {
        const stream_args<sum> args = shared;
        const index_t lda = p.a.cs;
        const index_t k = p.k;
        const index_t whole_tiles = (args.n - Last) / nr;
        // Each tile prefetches its share of the rows ahead.
        constexpr int tile_bytes = mr * sizeof(T);
        const index_t share = tile_bytes / (whole_tiles + 1);
        const index_t stride = lda * index_t{sizeof(T)};
        const auto prefetch_and_step = [&](const char*& ahead) PENTAD_INLINE_LAMBDA {
            PENTAD_UNROLL
            for (int at = 0; at < tile_bytes / (Others ? 2 : 1); at += line_bytes) prefetch(ahead + at);
            ahead += stride;
        };
        const bool copies = Others && (args.copies || !std::is_same_v<T, sum>);
        alignas(line_bytes) real copy[Others ? max_stream_columns * height : 1];
        for (index_t first = 0; first < k; first += args.columns) {
            const index_t steps = smaller(args.columns, k - first);
            const bool starts = first == 0;
            const bool ends = first + steps == k;
            if constexpr (Last == 1 && !Others) {
                if (!ends && steps % held == 0) {
                    for (index_t at = first; at < first + steps; at += held) add_columns(args, lda, at);
                    continue;
                }
            }
            real* paused = reals(args.paused);
            for (index_t i = 0; i < args.m; i += mr) {
                const T* a = static_cast<const T*>(args.a) + i + first * lda;
                const auto* const later = reinterpret_cast<const char*>(ahead_of(a, i, args.m, steps * lda));
                const char* ahead = later;
                const real* b = reals(args.b + whole_tiles * args.b_stride + first * nr);
                auto sums = resume<Last>(paused, starts);
                const auto add_steps = [&](auto& to, const auto* from, index_t ld,
                                           auto keep) PENTAD_INLINE_LAMBDA {
                    for (index_t step = 0; step < steps; ++step, from += ld, b += nr * parts<T>) {
                        prefetch_and_step(ahead);
                        const auto a_column = column<V, tile_vectors>::load(from);
                        if constexpr (keep) a_column.store(copy + step * height);
                        to.add_outer_product(a_column, b, 1);
                    }
                };
                if (copies) {
                    add_steps(sums, reals(a), lda * parts<T>, std::true_type{});
                } else {
                    add_steps(sums, reals(a), lda * parts<T>, std::false_type{});
                }
                pause(sums, paused, ends, p, args.c + i + whole_tiles * nr * p.c.cs);

                for (index_t j = 0; Others && j < whole_tiles; ++j) {
                    b = reals(args.b + j * args.b_stride + first * nr);
                    ahead = later + (j + 1) * share;
                    auto more = resume<nr>(paused, starts);
                    add_steps(more, copies ? copy : reinterpret_cast<const real*>(a),
                              copies ? height : lda * parts<T>, std::false_type{});
                    pause(more, paused, ends, p, args.c + i + j * nr * p.c.cs);
                }
            }
        }
    }

    /// Near the foot of these columns, the head of the next.
    PENTAD_INLINE static const T* ahead_of(const T* a, index_t row, index_t m, index_t to_next_columns) {
        return row + rows_ahead < m ? a + rows_ahead : a + rows_ahead - m + to_next_columns;
    }

    /// A single column of C leaves registers to hold this many elements of B.
    static constexpr int held = 8 / parts<T>;

    [[gnu::noinline]] static void add_columns(const stream_args<sum>& args, index_t lda, index_t first) {
        typename V::reg factors[held][parts<T>];
        const T* columns[held];
        PENTAD_UNROLL
        for (int j = 0; j < held; ++j) {
            columns[j] = opaque(static_cast<const T*>(args.a) + (first + j) * lda);
            PENTAD_UNROLL
            for (int part = 0; part < parts<T>; ++part)
                factors[j][part] = V::broadcast(reals(args.b + (first + j) * nr)[part]);
        }
        const index_t m = args.m;
        const bool prefetches = args.prefetches;
        real* paused = reals(args.paused);
        for (index_t i = 0; i < m; i = opaque(i + mr), paused += parts<T> * height) {
            if (prefetches) {
                const index_t ahead = ahead_of(columns[0] + i, i, m, held * lda) - columns[0];
                PENTAD_UNROLL
                for (int j = 0; j < held; ++j) {
                    PENTAD_UNROLL
                    for (index_t at = 0; at < mr; at += line_bytes / sizeof(T))
                        prefetch(columns[j] + opaque(ahead) + at);
                }
            }
            auto sums = resume<1>(paused, first == 0);
            PENTAD_UNROLL
            for (int j = 0; j < held; ++j) {
                const auto a_column = column<V, tile_vectors>::load(reals(columns[j] + i));
                PENTAD_UNROLL
                for (int part = 0; part < parts<T>; ++part)
                    sums.col[part].add_product(a_column, factors[j][part]);
            }
            PENTAD_UNROLL
            for (int part = 0; part < parts<T>; ++part) sums.col[part].store(paused + part * height);
        }
    }

    template <int Cols>
    PENTAD_INLINE static auto resume(const real* paused, bool starts) {
        auto sums = tile<V, tile_vectors, Cols * parts<T>>::zero();
        if (!starts) {
            PENTAD_UNROLL
            for (int j = 0; j < Cols * parts<T>; ++j)
                sums.col[j] = column<V, tile_vectors>::load(paused + j * height);
        }
        return sums;
    }

    template <int Chains>
    PENTAD_INLINE static void pause(const tile<V, tile_vectors, Chains>& sums, real*& paused, bool ends,
                                    const product<sum>& p, sum* c) {
        PENTAD_UNROLL
        for (int j = 0; j < Chains; ++j) sums.col[j].store(paused + j * height);
        if (ends) fold(paused, Chains / parts<T>, p, c);
        paused += Chains * height;
    }

    [[gnu::noinline]] static void fold(const real* paused, index_t cols, const product<sum>& p, sum* c) {
        for (index_t j = 0; j < cols; ++j) {
            prefetch_run<height * sizeof(real)>(c + j * p.c.cs + 2 * mr);
            resume<1>(paused + j * parts<T> * height, false)
                .template elements<T>(p.conj_a, p.conj_b)
                .fold_into(reals(c + j * p.c.cs), 0, height - V::lanes, p.alpha, p.beta);
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
