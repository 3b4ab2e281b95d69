// Packs operands for a matrix unit, with k padded to whole tiles.
#pragma once

#include "kernels/generic/copy.hpp"
#include "kernels/generic/grouped/pack.hpp"
#include "kernels/generic/matrix_unit/tiles.hpp"
#include "kernels/generic/vectors/reduce.hpp"

namespace pentad::kernels {
namespace {

template <class Unit, class T>
struct tile_packer {
    static constexpr bool integer = std::is_same_v<T, int8>;
    static constexpr int width = 2 * tile_side;
    /// Integer panels end with the sum of each row.
    static constexpr panel_format format = {sizeof(T), tile_row_bytes / sizeof(T), integer ? 4 : 0};

    /// The panels of any grouped instruction. Bytes become signed.
    static void as_groups(const pack_args& args) { gather<width, false>(args); }

    /// For each 64 bytes of k, those of every row. Bytes become signed.
    static void as_rows(const pack_args& args) {
        const index_t stride = bytes_of_panel(format, width, args.k);
        const index_t runs = rounded_up(args.k, format.group) / format.group;
        const strided<const T> from = args.source.as<const T>();
        if (from.cs != 1) as_groups(args);
        std::byte* panel = args.panels;
        for (index_t i = 0; i < args.extent; i += width, panel += stride) {
            if (from.cs != 1) {
                for (index_t run = 0; run < runs; ++run) groups_to_rows(panel + run * 2 * tile_bytes);
                continue;
            }
            for (index_t row = 0; row < width; ++row)
                copy_row(panel, row, from.at(smaller(i + row, args.extent - 1), 0), args, runs);
        }
    }

    /// Groups that are one tile wide, whose bytes keep their signedness. Integers end in a column of ones.
    static void as_thin_groups(const pack_args& args) {
        integer&& args.is_unsigned ? gather<tile_side, integer>(args) : gather<tile_side, false>(args);
        if constexpr (integer) {
            const index_t stride = bytes_of_panel(format, tile_side, args.k);
            std::byte* const panel = args.panels + args.extent / tile_side * stride;
            if (args.extent % tile_side == 0) __builtin_memset(panel, 0, stride);
            for (index_t p = 0; p < args.k; p += 4)
                write_to(panel + p * tile_side + args.extent % tile_side * 4, 0x01010101U);
        }
    }

private:
    using dot = typename Unit::dot;
    using base = typename dot::isa;
    using bytes = grouped_format<dot>;
    using reg = typename bytes::reg;
    static_assert(sizeof(reg) == tile_row_bytes);

    template <int Width, bool IsUnsigned>
    static void gather(const pack_args& args) {
        if constexpr (integer) {
            grouped_packer<dot, Width, IsUnsigned>::pack_as(format, args);
        } else {
            group_gatherer<base, T, std::uint32_t, Width>::run(args.panels,
                                                               bytes_of_panel(format, Width, args.k),
                                                               rounded_up(args.k, format.group) / 2, args, 0);
        }
    }

    static void groups_to_rows(std::byte* run) {
        alignas(line_bytes) float groups[tile_side * width];
        __builtin_memcpy(groups, run, sizeof groups);
        transposer<base, float, false>::run(reinterpret_cast<float*>(run), tile_side, groups, width,
                                            tile_side, width);
    }

    PENTAD_INLINE static void copy_row(std::byte* panel, index_t row, const T* from, const pack_args& args,
                                       index_t runs) {
        const std::uint32_t flips = flip_between(integer && args.is_unsigned, false) * 0x01010101U;
        reg sums = {};
        for (index_t run = 0; run < runs; ++run, from += format.group) {
            const index_t left = args.k - run * format.group;
            reg x = reg{} + flips;
            if (left >= format.group) {
                x = read_as<reg>(from);
            } else {
                __builtin_memcpy(&x, from, left * sizeof(T));
            }
            x ^= flips;
            prefetch(from + 2 * args.source.rs);
            write_to(panel + run * 2 * tile_bytes + row * tile_row_bytes, x);
            if constexpr (integer) sums = bytes::template add_bytes<false>(sums, {x});
        }
        if constexpr (integer)
            write_to(panel + runs * 2 * tile_bytes + row * 4, across_lanes(combine_segments(sums), adding{}));
    }
};

}  // namespace
}  // namespace pentad::kernels
