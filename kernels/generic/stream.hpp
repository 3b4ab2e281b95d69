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

    static void run(const product<sum>& p, const stream_args<T>& args) {
        if (args.n == 1 && !args.prefetches) return sweep<1, false, false>(p, args);
        by_width(p, args, std::make_integer_sequence<int, nr>{});
    }

private:
    /// Far enough down a column to cover the latency of memory.
    static constexpr index_t rows_ahead = 512 / sizeof(T);

    template <int... N>
    PENTAD_INLINE static void by_width(const product<sum>& p, const stream_args<T>& args,
                                       std::integer_sequence<int, N...> /*widths*/) {
        static constexpr void (*narrow[])(const product<sum>&,
                                          const stream_args<T>&) = {&sweep<N + 1, false>...};
        static constexpr void (*wide[])(const product<sum>&,
                                        const stream_args<T>&) = {&sweep<N + 1, true>...};
        (args.n > nr ? wide : narrow)[(args.n - 1) % nr](p, args);
    }

    /// The last columns of C, which may be fewer than NR, come first and read A. If there are `Others`, they
    /// read a copy, since the columns of A may evict each other from L1.
    template <int Last, bool Others, bool Prefetches = true>
    static void sweep(const product<sum>& p, const stream_args<T>& shared) {
        constexpr int prefetched_bytes = Prefetches ? height * sizeof(real_t<T>) : 0;
        const stream_args<T> args = shared;
        const index_t lda = p.a.cs;
        const index_t k = p.k;
        const index_t whole_tiles = (args.n - Last) / nr;
        alignas(line_bytes) real copy[Others ? max_stream_columns * height : 1];
        for (index_t first = 0; first < k; first += args.columns) {
            const index_t steps = smaller(args.columns, k - first);
            const bool starts = first == 0;
            const bool ends = first + steps == k;
            real* paused = reals(args.paused);
            for (index_t i = 0; i < args.m; i += mr) {
                const T* a = args.a + i + first * lda;
                const T* ahead =
                    i + rows_ahead < args.m ? a + rows_ahead : a + rows_ahead - args.m + steps * lda;
                const real* b = reals(args.b + whole_tiles * args.b_stride + first * nr);
                auto sums = resume<Last>(paused, starts);
                for (index_t step = 0; step < steps; ++step, a += lda, ahead += lda, b += nr * parts<T>) {
                    PENTAD_UNROLL
                    for (int at = 0; at < prefetched_bytes; at += line_bytes)
                        prefetch(reinterpret_cast<const char*>(ahead) + at);
                    const auto a_column = column<V, tile_vectors>::load(reals(a));
                    if constexpr (Others) a_column.store(copy + step * height);
                    sums.add_outer_product(a_column, b, 1);
                }
                pause(sums, paused, ends, p, args.c + i + whole_tiles * nr * p.c.cs);

                for (index_t j = 0; Others && j < whole_tiles; ++j) {
                    b = reals(args.b + j * args.b_stride + first * nr);
                    auto more = resume<nr>(paused, starts);
                    for (index_t step = 0; step < steps; ++step, b += nr * parts<T>) {
                        more.add_outer_product(column<V, tile_vectors>::load(copy + step * height), b, 1);
                    }
                    pause(more, paused, ends, p, args.c + i + j * nr * p.c.cs);
                }
            }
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
