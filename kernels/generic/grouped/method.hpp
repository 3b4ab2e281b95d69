// The microkernel and the method of an instruction that multiplies a group of narrow elements along k.
// format.hpp says what an instruction set provides.
#pragma once

#include "kernels/generic/grouped/thin.hpp"
#include "kernels/generic/microkernel.hpp"
#include "kernels/generic/requantise.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct grouped {
    using format = grouped_format<Dot>;
    using sum = sum_t<typename format::T>;
    static constexpr bool has_thin_tiles = format::integer && !format::has_blocks;

    static void run(const tile_args<sum>& t, const auxinfo_t& next) {
        // Without thin tiles, this is all that a prepacked A has for a token or two.
        if constexpr (!has_thin_tiles) {
            if (t.n <= 2) return on_columns<2>(t, next);
        }
        // With such long vectors, the padding of an edge is a large share of a small product.
        if constexpr (format::lanes == 16 && format::depth == 1) {
            if (t.m <= format::lanes) return on_edge<1>(t, next);
            if (t.m <= 2 * format::lanes) return on_edge<2>(t, next);
        }
        on_columns<nr>(t, next);
    }

private:
    using words = typename format::words;
    using word = typename format::word;
    static constexpr int mr = format::mr;
    static constexpr int nr = format::nr;
    static constexpr int vectors = Dot::vectors;

    template <int MV>
    [[gnu::noinline]] static void on_edge(const tile_args<sum>& t, const auxinfo_t& next) {
        on_columns<nr, MV>(t, next);
    }

    template <int Cols, int MV = vectors>
    PENTAD_INLINE static void on_columns(const tile_args<sum>& t, const auxinfo_t& next) {
        on_whole_tile<MV * format::lanes, Cols>(t, [&](sum* c, index_t ldc) PENTAD_INLINE_LAMBDA {
            const index_t steps = format::words_for(t.k);
            const auto* a = reinterpret_cast<const word*>(t.a);
            const auto* b = reinterpret_cast<const word*>(t.b);
            auto sums = multiply_panels<words, sum, MV, Cols, format::depth, nr, vectors>(
                a, b, steps / format::depth, next);
            if constexpr (format::has_blocks) blocks_to_columns(sums);
            if constexpr (format::integer) {
                fold_tile(sums, t, a + steps * mr, b + steps * nr, reinterpret_cast<word*>(c), ldc);
            } else {
                tile<widest<typename format::base, float>, MV, Cols> floats;
                PENTAD_UNROLL
                for (int j = 0; j < Cols; ++j) {
                    PENTAD_UNROLL
                    for (int i = 0; i < MV; ++i) floats.col[j].v[i] = sums.col[j].v[i];
                }
                floats.fold_into(c, ldc, (MV - 1) * format::lanes, t.alpha, t.beta);
            }
        });
    }

    template <int Cols>
    PENTAD_INLINE static void blocks_to_columns(tile<words, vectors, Cols>& sums) {
        using reg = typename format::reg;
        using halves = vec<std::uint64_t, 2>;
        PENTAD_UNROLL
        for (int j = 0; j < Cols; j += 2) {
            PENTAD_UNROLL
            for (int i = 0; i < vectors; ++i) {
                halves blocks[] = {halves(sums.col[j].v[i]), halves(sums.col[j + 1].v[i])};
                interleave(blocks);
                sums.col[j].v[i] = reg(blocks[0]), sums.col[j + 1].v[i] = reg(blocks[1]);
            }
        }
    }

    template <int MV, int Cols>
    PENTAD_INLINE static void fold_tile(const tile<words, MV, Cols>& sums, const tile_args<sum>& t,
                                        const word* a_sums, const word* b_sums, word* c, index_t ldc) {
        const zero_points zero = {static_cast<word>(t.a_zero) + (format::a_is_unsigned ? 128 : 0),
                                  static_cast<word>(t.b_zero), static_cast<word>(t.k)};
        const bool adds = t.beta != 0;
        auto by_row = column<words, MV>::load(a_sums) * words::broadcast(zero.b);
        if constexpr (format::winograd) by_row = by_row + column<words, MV>::load(a_sums + mr);
        PENTAD_UNROLL
        for (int j = 0; j < Cols; ++j, c += ldc) {
            const word by_column = zero.of_column(b_sums[j]) + (format::winograd ? b_sums[nr + j] : 0);
            auto x = adds ? column<words, MV>::load(c) : column<words, MV>::zero();
            PENTAD_UNROLL
            for (int i = 0; i < MV; ++i) x.v[i] += sums.col[j].v[i] - by_row.v[i] - by_column;
            x.store(c);
        }
    }
};

template <class Dot>
constexpr auto make_grouped_method(const char* name) {
    using G = grouped_format<Dot>;
    using T = typename G::T;
    using a_packer = grouped_packer<Dot, G::mr, G::a_is_unsigned>;
    method facts{.name = name,
                 .needs = Dot::needs,
                 .mr = G::mr,
                 .nr = G::nr,
                 .lanes = G::lanes,
                 .a = {G::panel, &a_packer::pack},
                 .b = {G::panel, &grouped_packer<Dot, G::nr, false>::pack},
                 .order = G::integer ? sum_order::exact : sum_order::own,
                 .macs_per_cycle = multiply_add_units * G::lanes * G::group / G::planes};
    tile_set<sum_t<T>> tiles{.run = &grouped<Dot>::run};
    if constexpr (G::integer) {
        facts.sums = &integer_sum_kernels<typename G::base>;
        tiles.fold = &fold_integers<typename G::base>;
    } else {
        tiles.fold = &fold<typename G::base, float>;
    }
    if constexpr (G::planes > 1) {
        facts.a.pack_as_is = &a_packer::pack_as_is;
        facts.a.format_as_is = a_packer::as_is_format;
        facts.a.widen = &a_packer::finish;
    }
    if constexpr (grouped<Dot>::has_thin_tiles) {
        using columns = thin_columns<Dot>;
        facts.thin = {columns::layout, &columns::template pack<false>, columns::most};
        // That tile loads and stores its sums for each group of k.
        facts.thin_for_columns = {columns::layout, &columns::template pack<true>, columns::most / 3};
        tiles.thin_by_rows = &thin_tiles<Dot>::by_rows;
        tiles.thin_by_columns = &thin_tiles<Dot>::by_columns;
        tiles.thin_by_panels = &thin_tiles<Dot>::by_panels;
    }
    return make_method<T, T, sum_t<T>>(facts, tiles);
}

}  // namespace
}  // namespace pentad::kernels
