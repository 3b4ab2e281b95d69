// Packs narrow elements into panels of 32-bit words.
#pragma once

#include "kernels/generic/copy.hpp"
#include "kernels/generic/grouped_format.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct grouped_packer {
    using format = grouped_format<Dot>;
    using T = typename format::T;
    using base = typename format::base;
    using words = typename format::words;
    using word = typename format::word;
    static constexpr int group = format::group;
    static constexpr int lanes = format::lanes;

    template <class Packed, int Width>
    static void pack(const pack_args& args) {
        const index_t steps = format::words_for(args.k);
        const index_t panel_bytes =
            ((steps * 4 + format::trailer_bytes) * Width + line_bytes - 1) / line_bytes * line_bytes;
        const std::uint8_t flip = args.is_unsigned != std::is_same_v<Packed, std::uint8_t> ? 0x80 : 0;
        std::byte* panel = args.panels;
        for (index_t i = 0; i < args.extent; i += Width, panel += panel_bytes) {
            const strided<const T> from = args.source.as<const T>().from(i, 0);
            const index_t rows = smaller<index_t>(Width, args.extent - i);
            auto* const out = reinterpret_cast<Packed*>(panel);
            index_t done = 0;
            if (from.cs == 1) {
                done = pack_rows<Packed, Width>(out, from, rows, args.k, flip);
            } else if (from.rs == 1 && rows == Width) {
                done = pack_columns<Packed, Width>(out, from, args.k, flip);
            }
            for (index_t p = done; p < steps * group; ++p) {
                for (index_t row = 0; row < Width; ++row) {
                    out[(p / group * Width + row) * group + p % group] =
                        p < args.k ? convert<Packed>(*from.at(smaller(row, rows - 1), p), flip) : Packed{};
                }
            }
            if constexpr (format::integer) append_row_sums<Packed, Width>(out, steps);
            if constexpr (format::winograd) append_winograd_terms<Packed, Width>(out, steps);
        }
    }

private:
    template <class Packed>
    PENTAD_INLINE static Packed convert(T x, std::uint8_t flip) {
        if constexpr (format::integer) {
            return static_cast<Packed>(static_cast<int8>(x ^ flip));
        } else {
            return x.bits;
        }
    }

    // The inner loops below have constant lengths, which the compiler turns into vector code. Each function
    // returns how much of k it packed.

    /// Rows run along k, so their groups are words already, and only need transposing.
    template <class Packed, int Width>
    static index_t pack_rows(Packed* out, strided<const T> from, index_t rows, index_t k, std::uint8_t flip) {
        constexpr index_t run = line_bytes / sizeof(T);
        alignas(line_bytes) Packed converted[Width][run];
        index_t p = 0;
        for (; p + run <= k; p += run) {
            for (index_t row = 0; row < Width; ++row) {
                const T* __restrict in = from.at(smaller(row, rows - 1), p);
                prefetch(in + Width * from.rs);
                for (index_t q = 0; q < run; ++q) converted[row][q] = convert<Packed>(in[q], flip);
            }
            transposer<base, float, false>::run(reinterpret_cast<float*>(out + p * Width), Width,
                                                reinterpret_cast<const float*>(converted), run / group, Width,
                                                run / group);
        }
        return p;
    }

    template <class Packed, int Width>
    static index_t pack_columns(Packed* __restrict out, strided<const T> from, index_t k, std::uint8_t flip) {
        index_t p = 0;
        for (; p + group <= k; p += group, out += index_t{Width} * group) {
            T in[group][Width];
            PENTAD_UNROLL
            for (int g = 0; g < group; ++g) {
                __builtin_memcpy(in[g], from.at(0, p + g), sizeof in[g]);
                prefetch(from.at(0, p + g) + line_bytes / sizeof(T));
            }
            for (int row = 0; row < Width; ++row) {
                PENTAD_UNROLL
                for (int g = 0; g < group; ++g) out[row * group + g] = convert<Packed>(in[g][row], flip);
            }
        }
        return p;
    }

    /// The instruction itself sums the groups, against ones. `lanes` steps make a whole number of vectors.
    template <class Packed, int Width>
    static void append_row_sums(Packed* panel, index_t steps) {
        const auto ones = words::broadcast(group == 4 ? 0x01010101 : 0x00010001);
        const auto* in = reinterpret_cast<const word*>(panel);
        constexpr int span = Width % lanes == 0 ? 1 : lanes;
        auto partial = column<words, span * Width / lanes>::zero();
        index_t step = 0;
        for (; step + span <= steps; step += span, in += index_t{span} * Width) {
            PENTAD_UNROLL
            for (int i = 0; i < span * Width / lanes; ++i) {
                const auto x = words::load(in + i * lanes);
                partial.v[i] = std::is_unsigned_v<Packed> ? words::fma(x, ones, partial.v[i])
                                                          : words::fma(ones, x, partial.v[i]);
            }
        }
        word spilled[span * Width];
        partial.store(spilled);
        word totals[Width] = {};
        for (int i = 0; i < span * Width; ++i) totals[i % Width] += spilled[i];
        for (index_t i = step * Width * group; i < steps * Width * group; ++i)
            totals[i / group % Width] += panel[i];
        __builtin_memcpy(panel + steps * Width * group, totals, sizeof totals);
    }

    template <class Packed, int Width>
    static void append_winograd_terms(Packed* panel, index_t steps) {
        constexpr int row = Width * group;
        word partial[row] = {};
        for (index_t step = 0; step < steps; step += format::depth, panel += index_t{format::depth} * row) {
            for (int i = 0; i < row; ++i) partial[i] += panel[i] * panel[row + i];
        }
        word totals[Width] = {};
        for (int i = 0; i < row; ++i) totals[i / group] += partial[i];
        __builtin_memcpy(panel + row, totals, sizeof totals);
    }
};

}  // namespace
}  // namespace pentad::kernels
