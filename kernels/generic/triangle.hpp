// The fused tiles of trsm and trmm.
//
// Vectors run along the independent right-hand sides and the triangle is broadcast, so its diagonal needs no
// masks and no absent element is ever multiplied.
#pragma once

#include <limits>

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

/// MV vectors of right-hand sides that lie side by side. `last` is as for a `column`.
template <class V, int MV>
struct adjacent_sides {
    index_t last;

    template <class T>
    PENTAD_INLINE column<V, MV> load(const T* x) const {
        return column<V, MV>::load(reals(x), last);
    }
    template <class T>
    PENTAD_INLINE void store(T* x, const column<V, MV>& values) const {
        values.store(reals(x), last);
    }
};

template <class V, class T, bool Solves>
struct triangle_tile {
    using real = typename V::real;

    /// Finishes NR columns of X from `first` on, given the `sums` of the columns before them. With `Keeps`,
    /// what multiplies the triangle also goes to `known`: the solved columns for trsm, and the original ones
    /// for trmm.
    template <bool Keeps, int MV, int NR, class Sides>
    PENTAD_INLINE static void finish(tile<V, MV, NR> sums, const triangle_args<T>& args, T* x_column,
                                     index_t first, const Sides& sides, real* known) {
        const strided<const T> t = args.t;
        const bool scales = args.alpha != T{1};
        const T* t_row = t.at(first, first);
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j, t_row += t.rs, x_column += args.ldx) {
            auto x = sides.load(x_column);
            if constexpr (Solves) {
                if (scales) x = scaled(x, args.alpha);
                PENTAD_UNROLL
                for (int i = 0; i < MV; ++i) x.v[i] -= sums.col[j].v[i];
                if (!args.unit_diagonal) x = divided(x, args, first + j);
                sides.store(x_column, x);
            } else {
                if (args.unit_diagonal) {
                    PENTAD_UNROLL
                    for (int i = 0; i < MV; ++i) sums.col[j].v[i] += x.v[i];
                } else {
                    add_product(sums.col[j], x, t_row + j * t.cs, args.conj);
                }
                if (scales) sums.col[j] = scaled(sums.col[j], args.alpha);
                sides.store(x_column, sums.col[j]);
            }
            if constexpr (Keeps) x.store(known + j * MV * V::lanes);
            PENTAD_UNROLL
            for (int later = 0; later < NR; ++later) {
                if (later > j) add_product(sums.col[later], x, t_row + later * t.cs, args.conj);
            }
        }
    }

private:
    template <int MV>
    PENTAD_INLINE static void add_product(column<V, MV>& total, const column<V, MV>& x, const T* factor,
                                          bool conj) {
        total.add_product(x, V::broadcast(reals(factor)[0]));
        if constexpr (is_complex<T>) {
            total.add_product(x.swap_parts(), V::broadcast(reals(factor)[1]) *
                                                  (conj ? V::alternate(1, -1) : V::alternate(-1, 1)));
        }
    }

    template <int MV>
    PENTAD_INLINE static column<V, MV> scaled(const column<V, MV>& x, const T& factor) {
        auto result = x * V::broadcast(reals(&factor)[0]);
        if constexpr (is_complex<T>) {
            if (reals(&factor)[1] != 0) result.add_product(x.swap_parts(), times_i<V>(reals(&factor)[1]));
        }
        return result;
    }

    PENTAD_INLINE static bool has_normal_reciprocal(const real* x) {
        using bits = bits_of<real>;
        constexpr real least = std::numeric_limits<real>::min();
        constexpr bits low = __builtin_bit_cast(bits, least) << 1U;  // without the sign
        constexpr bits high = __builtin_bit_cast(bits, 1 / least) << 1U;
        return (read_as<bits>(x) << 1U) - low <= high - low;
    }

    template <int MV>
    PENTAD_INLINE static column<V, MV> divided(column<V, MV> x, const triangle_args<T>& args, index_t j) {
        if constexpr (is_complex<T>) {
            return scaled(x * V::broadcast(args.pivots[j].scale), args.pivots[j].inverse);
        } else {
            const T pivot = *args.t.at(j, j);
            const auto diagonal = V::broadcast(pivot);
            if constexpr (requires { V::ops::quotient(diagonal, diagonal, diagonal); }) {
                if (has_normal_reciprocal(args.t.at(j, j))) [[likely]] {
                    const auto reciprocal = V::broadcast(1 / pivot);
                    PENTAD_UNROLL
                    for (int i = 0; i < MV; ++i) x.v[i] = V::ops::quotient(x.v[i], diagonal, reciprocal);
                    return x;
                }
            }
            PENTAD_UNROLL
            for (int i = 0; i < MV; ++i) x.v[i] /= diagonal;
            return x;
        }
    }
};

template <class Isa, class T, bool Solves>
struct triangle {
    using V = widest<Isa, T>;
    using real = typename V::real;

    static void run(const triangle_args<T>& args, index_t rows) {
        const index_t height = rows * parts<T>;
        if (height > 2 * V::lanes) return sweep<3>(args, height - V::lanes);
        if (height > V::lanes) return sweep<2>(args, height - V::lanes);
        sweep<1>(args, 0);
    }

private:
    /// Leftover columns go first, where their k loops are short.
    template <int MV>
    [[gnu::noinline]] static void sweep(const triangle_args<T>& shared, index_t last) {
        const triangle_args<T> args = shared;  // a copy, which no store can change
        constexpr int nr = tile_cols<Isa, T>;
        index_t j = 0;
        if (args.n % 2 != 0) columns<MV, 1>(args, j++, last);
        if constexpr (nr > 2) {
            for (; j < args.n % nr; j += 2) columns<MV, 2>(args, j, last);
        }
        for (; j < args.n; j += nr) {
            if constexpr (Isa::bytes == 64) {
                columns_apart<MV, nr>(shared, j, last);
            } else {
                columns<MV, nr>(args, j, last);
            }
        }
    }

    /// Inlined in that loop on AVX-512, its constants would take registers from the sums.
    template <int MV, int NR>
    [[gnu::noinline]] static void columns_apart(const triangle_args<T>& args, index_t first, index_t last) {
        columns<MV, NR>(args, first, last);
    }

    /// Columns [first, first + NR) of X.
    template <int MV, int NR>
    PENTAD_INLINE static void columns(const triangle_args<T>& args, index_t first, index_t last) {
        constexpr int height = MV * V::lanes;
        real* known = reals(args.scratch);
        const T* t_row = args.t.at(0, first);
        T* const x = args.x + first * args.ldx;
        PENTAD_UNROLL
        for (int j = 0; j < NR; ++j)
            prefetch_run<height * sizeof(real)>(x + j * args.ldx + tile_rows<Isa, T>);

        auto chains = tile<V, MV, NR * parts<T>>::zero();
        for (index_t p = 0; p < first; ++p, known += height, t_row += args.t.rs) {
            chains.template add_outer_product<parts<T>>(column<V, MV>::load(known), reals(t_row),
                                                        args.t.cs * parts<T>);
        }
        triangle_tile<V, T, Solves>::template finish<true>(chains.template elements<T>(false, args.conj),
                                                           args, x, first, adjacent_sides<V, MV>{last},
                                                           known);
    }
};

}  // namespace
}  // namespace pentad::kernels
