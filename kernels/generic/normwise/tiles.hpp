// A run of tiles of real sums, each of which is scaled back and added to all of its term's targets.
#pragma once

#include "kernels/generic/normwise/steps.hpp"
#include "kernels/normwise_kernels.hpp"

namespace pentad::kernels {
namespace {

template <class Steps, class T>
struct normwise_tiles {
    using real = real_t<T>;
    using V = widest<typename Steps::isa, T>;
    static constexpr int height = Steps::vectors * V::lanes, width = Steps::cols;

    static void run(const tile_run_args<T>& args) {
        // The next micropanel of B is prefetched at a pace that makes it last the whole run.
        const index_t share = args.b_bytes / args.tiles;
        hints next = {{}, 0, args.b + args.b_bytes, share * steps_in_round / args.k + 1};
        alignas(line_bytes) real sums[height * width];
        tile_corner at = args.first;
        for (index_t i = 0; i < args.tiles; ++i, at.row += height, next.b_next += share) {
            const tile_corner then =
                i + 1 < args.tiles ? tile_corner{at.row + height, at.col} : args.of_next_run;
            next.now = at, next.c_next = then.row - at.row + (then.col - at.col) * args.ldc;
            multiply(args, reinterpret_cast<const real*>(args.a + i * args.a_bytes), sums, next);
            for (int t = 0; t < args.count; ++t) add_to(args.targets[t], args.ldc, at, sums);
        }
    }

private:
    static constexpr int steps_in_round = 2 * steps_in_group;

    struct hints {
        tile_corner now;
        index_t c_next;  // from there
        const std::byte* b_next;
        index_t pace;
    };

    /// A function of its own, or GCC lets the sums wander through the registers.
    [[gnu::noinline]] static void multiply(const tile_run_args<T>& args, const real* a, real* to,
                                           const hints& next) {
        const auto* b = reinterpret_cast<const real*>(args.b);
        const std::byte* b_next = next.b_next;
        const index_t pace = next.pace;
        auto sums = tile<V, Steps::vectors, width>::zero();
        if constexpr (Steps::pairs) {
            const auto of_rows = column<V, Steps::vectors>::load(a + args.k * height);
            PENTAD_UNROLL
            for (int j = 0; j < width; ++j) {
                PENTAD_UNROLL
                for (int i = 0; i < Steps::vectors; ++i)
                    sums.col[j].v[i] = of_rows.v[i] + V::broadcast(b[args.k * width + j]);
            }
        }
        const auto group = [&]() PENTAD_INLINE_LAMBDA {
            prefetch_due<typename Steps::isa, steps_in_group * width>(b);
            Steps::add(sums, a, b);
            a += steps_in_group * height, b += steps_in_group * width;
        };
        const auto round = [&]() PENTAD_INLINE_LAMBDA {
            prefetch_to_l2(b_next);
            b_next += pace;
            group(), group();
        };

        // The last rounds prefetch a column each, so that the misses do not queue: of the next tiles from
        // memory, and of these from L2, to which the panels have pushed them since. In stages, the next tiles
        // go only to L2, over all the rounds.
        constexpr bool in_stages = prefetches_in_stages<typename Steps::isa>;
        auto rounds = static_cast<index_t>(static_cast<std::uint64_t>(args.k) / steps_in_round);
        const index_t prefetched = smaller<index_t>(args.count, rounds / width);
        const index_t apart = in_stages && prefetched > 0 ? rounds / (prefetched * width) : 1;
        for (rounds -= prefetched * width * apart; rounds > 0; --rounds) round();
        for (const target<T>* t = args.targets; t < args.targets + prefetched; ++t) {
            prefetch_run<height * sizeof(real)>(t->row_scales + next.now.row);
            prefetch(t->col_scales + next.now.col);
            const T* c = t->c + next.now.row + next.now.col * args.ldc;
            for (int j = 0; in_stages && j < width; ++j) prefetch_to_l2(c + next.c_next + j * args.ldc);
#pragma GCC unroll 1
            for (int j = 0; j < width; ++j, c += args.ldc) {
                if (!in_stages) prefetch_run<height * sizeof(T)>(c);
                prefetch_run<height * sizeof(T), in_stages ? prefetch_to_l2 : prefetch>(c + next.c_next);
#pragma GCC unroll 1
                for (index_t i = 0; i < apart; ++i) round();
            }
        }
        if (args.k % steps_in_round != 0) group();
        PENTAD_UNROLL
        for (int j = 0; j < width; ++j) sums.col[j].store(to + j * height);
    }

    PENTAD_INLINE static void add_to(const target<T>& to, index_t ldc, tile_corner at, const real* sums) {
        const bool is_whole = at.row + height <= to.m && at.col + width <= to.n;
        const bool replaces = all_parts_are_zero(to.beta);
        if (is_whole && (replaces || only_adds(to.beta, to.beta))) [[likely]] {
            T* const c = to.c + at.row + at.col * ldc;
            if (replaces)
                return update<true>(c, ldc, to.row_scales + at.row, to.col_scales + at.col, to.alpha, sums);
            return update<false>(c, ldc, to.row_scales + at.row, to.col_scales + at.col, to.alpha, sums);
        }
        add_in_general(to, ldc, at, sums);
    }

    /// Each lane of the lower or the upper half, twice.
    template <int Half, int... I>
    PENTAD_INLINE static typename V::reg doubled(typename V::reg x,
                                                 std::integer_sequence<int, I...> /*lanes*/) {
        return __builtin_shufflevector(x, x, ((Half * V::lanes + I) / 2)...);
    }

    template <bool Replaces>
    PENTAD_INLINE static void update(T* corner, index_t ldc, const real* row_scales, const real* col_scales,
                                     const T& alpha, const real* sums) {
        using reg = typename V::reg;
        const reg weights = is_complex<T> ? V::alternate(reals(&alpha)[0], reals(&alpha)[parts<T> - 1])
                                          : V::broadcast(reals(&alpha)[0]);
        const auto rows = column<V, Steps::vectors>::load(row_scales);
        PENTAD_UNROLL
        for (int j = 0; j < width; ++j, corner = opaque(corner + ldc)) {
            const reg factor = weights * V::broadcast(col_scales[j]);
            const auto add = [&](real* c, reg x) PENTAD_INLINE_LAMBDA {
                V::store(c, V::fma(x, factor, Replaces ? reg{} : V::load(c)));
            };
            PENTAD_UNROLL
            for (int i = 0; i < Steps::vectors; ++i) {
                const reg x = V::load(sums + j * height + i * V::lanes) * rows.v[i];
                real* const c = reals(corner + i * V::lanes);
                if constexpr (is_complex<T>) {
                    add(c, doubled<0>(x, std::make_integer_sequence<int, V::lanes>{}));
                    add(c + V::lanes, doubled<1>(x, std::make_integer_sequence<int, V::lanes>{}));
                } else {
                    add(c, x);
                }
            }
        }
    }

    /// On an edge, or with a beta that is neither 0 nor 1.
    [[gnu::noinline]] static void add_in_general(const target<T>& to, index_t ldc, tile_corner at,
                                                 const real* sums) {
        const index_t rows = smaller<index_t>(height, to.m - at.row);
        for (index_t j = at.col; j < smaller(at.col + width, to.n); ++j, sums += height) {
            if (rows == height) {
                add_column<V::lanes / parts<T>>(to, to.c + at.row + j * ldc, at.row, j, sums, rows);
            } else if (rows > 0) {
                add_column<1>(to, to.c + at.row + j * ldc, at.row, j, sums, rows);
            }
        }
    }

    template <int Elements>
    PENTAD_INLINE static void add_column(const target<T>& to, T* c, index_t row, index_t col,
                                         const real* sums, index_t rows) {
        using W = simd<typename Steps::isa, real, Elements * parts<T>>;
        for (index_t i = 0; i < rows; i += Elements) {
            real scaled[W::lanes] = {};
            for (int e = 0; e < Elements; ++e)
                scaled[e * parts<T>] = sums[i + e] * to.row_scales[row + i + e] * to.col_scales[col];
            const tile<W, 1, 1> some = {{{{W::load(scaled)}}}};
            some.scale_into(reals(c + i), 0, 0, to.alpha, to.beta);
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
