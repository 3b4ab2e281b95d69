// Packs narrow elements into the panels of a grouped instruction: it gathers them, and then finishes
// integers.
#pragma once

#include "kernels/generic/grouped/format.hpp"
#include "kernels/generic/grouped/gather.hpp"

namespace pentad::kernels {
namespace {

PENTAD_INLINE index_t bytes_of_panel(panel_format format, index_t width, index_t k) {
    return rounded_up(width * (rounded_up(k, format.group) * format.element_bytes + format.trailer_bytes),
                      line_bytes);
}

/// What turns a byte of one signedness into the other's, which is 128 further from its least value.
PENTAD_INLINE std::uint8_t flip_between(bool is_unsigned, bool is_wanted_unsigned) {
    return is_unsigned != is_wanted_unsigned ? 0x80 : 0;
}

/// `IsUnsigned` says how the panels hold integers.
template <class Dot, int Width, bool IsUnsigned>
struct grouped_packer {
    using format = grouped_format<Dot>;
    static constexpr panel_format as_is_format = {1, format::panel.group};

    static void pack(const pack_args& args) { pack_as(format::panel, args); }

    /// `shape` differs from the instruction's own format at most in its padding of k.
    PENTAD_INLINE static void pack_as(panel_format shape, const pack_args& args) {
        const index_t k = rounded_up(args.k, shape.group);
        const index_t stride = bytes_of_panel(shape, Width, k);
        // Bytes that are to be widened wait in the second half of their panel.
        const index_t waiting = (format::planes - 1) * k * Width;
        gatherer::run(args.panels + waiting, stride, k / format::group, args, flip_for(args));
        if constexpr (format::integer) {
            std::byte* panel = args.panels;
            for (index_t i = 0; i < args.extent; i += Width, panel += stride)
                finish(panel, panel + waiting, k);
        }
    }

    static void pack_as_is(const pack_args& args) {
        gatherer::run(args.panels, bytes_of_panel(as_is_format, Width, args.k),
                      rounded_up(args.k, as_is_format.group) / format::group, args, flip_for(args));
    }

    /// Widens gathered bytes if the instruction needs that, and appends the trailer.
    static void finish(std::byte* panel, const std::byte* bytes, index_t k) {
        constexpr int row = Width * sizeof(typename format::group_bits) / 4;  // words
        constexpr int vectors = row % lanes == 0 ? row / lanes : 1;
        static_assert(vectors * lanes % row == 0 &&
                      vectors * lanes / row * format::group <= format::panel.group);
        constexpr int piece = row < lanes ? row : lanes;

        auto* to = reinterpret_cast<word*>(panel);
        auto sums = column<words, vectors>::zero();
        auto terms = sums;
        for (index_t left = rounded_up(k, format::panel.group) * Width; left > 0; left -= sizeof sums) {
            const auto gathered = column<words, vectors>::load(reinterpret_cast<const word*>(bytes));
            PENTAD_UNROLL
            for (int i = 0; i < vectors; ++i) {
                const auto x = format::template factor_of<IsUnsigned>(gathered.v[i]);
                sums.v[i] = format::template add_bytes<IsUnsigned>(sums.v[i], x);
                if constexpr (format::winograd) terms.v[i] = words::fma(x.plane[0], x.plane[1], terms.v[i]);
                if constexpr (format::planes > 1) {
                    PENTAD_UNROLL
                    for (int plane = 0; plane < 2; ++plane) {
                        write_to(to + plane * row + i * lanes,
                                 pick<0, piece>(x.plane[plane], x.plane[plane]));
                        if constexpr (piece < lanes)
                            write_to(to + (2 + plane) * row,
                                     pick<piece, piece>(x.plane[plane], x.plane[plane]));
                    }
                }
            }
            bytes += sizeof sums, to += format::planes * vectors * lanes;
        }
        append_totals<row>(to, sums);
        if constexpr (format::winograd) append_totals<row>(to + Width, terms);
    }

private:
    using words = typename format::words;
    using word = typename format::word;
    using gatherer =
        group_gatherer<typename format::base, typename format::T, typename format::group_bits, Width>;
    static constexpr int lanes = format::lanes;

    PENTAD_INLINE static std::uint8_t flip_for(const pack_args& args) {
        return format::integer ? flip_between(args.is_unsigned, IsUnsigned) : 0;
    }

    /// A row has two lanes if a vector spans two steps, or if a group is two words.
    template <int Row, int Vectors>
    PENTAD_INLINE static void append_totals(word* to, const column<words, Vectors>& partial) {
        word spilled[Vectors * lanes];
        partial.store(spilled);
        word totals[Width];
        for (int i = 0; i < Width; ++i) {
            totals[i] = Row > Width   ? spilled[2 * i] + spilled[2 * i + 1]
                        : Row < lanes ? spilled[i] + spilled[Width + i]
                                      : spilled[i];
        }
        write_to(to, totals);
    }
};

}  // namespace
}  // namespace pentad::kernels
