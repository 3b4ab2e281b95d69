// Moves the narrow elements of an operand into groups along k: for each group of k, that of every row.
#pragma once

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

/// `Bits` is an unsigned integer that holds one group.
template <class Isa, class T, class Bits, int Width>
class group_gatherer {
public:
    /// Fills the first `steps` rows of panels that are `stride` bytes apart. Every byte is XORed with `flip`,
    /// and k is padded with zeros.
    static void run(std::byte* panels, index_t stride, index_t steps, const pack_args& args,
                    std::uint8_t flip) {
        const group_gatherer source(args, flip);
        const index_t whole = source.from_.rs == 1 || source.from_.cs == 1 ? args.k / group : 0;
        const auto panel_at = [&](index_t row) {
            return reinterpret_cast<Bits*>(panels + row / Width * stride);
        };
        const auto rows_at = [&](index_t row) { return smaller<index_t>(Width, args.extent - row); };

        const index_t last = (args.extent - 1) / Width * Width;
        if (rows_at(last) < Width) __builtin_memset(panel_at(last), 0, steps * Width * sizeof(Bits));
        if (source.from_.cs == 1) {
            for (index_t i = 0; i <= last; i += Width) source.from_rows(panel_at(i), i, rows_at(i), whole);
        } else {
            // A few columns at a time across all the panels, so that the source is read along its lines.
            for (index_t step = 0; step < whole; ++step) {
                for (index_t i = 0; i <= last; i += Width)
                    source.from_columns(panel_at(i) + step * Width, i, rows_at(i), step * group);
            }
        }
        for (index_t i = 0; whole < steps && i <= last; i += Width) {
            for (index_t step = whole; step < steps; ++step)
                source.one_by_one(panel_at(i) + step * Width, i, rows_at(i), step * group);
        }
        // A zero would raise a false flag against an infinite alpha.
        for (index_t step = 0; sizeof(T) > 1 && rows_at(last) < Width && step < steps; ++step) {
            Bits* const row = panel_at(last) + step * Width;
            for (index_t i = rows_at(last); i < Width; ++i) write_to(row + i, read_as<Bits>(row + i - 1));
        }
    }

private:
    using element = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
    static constexpr int group = sizeof(Bits) / sizeof(T);
    static constexpr int side = segment_lanes<Bits>;
    using segment = vec<Bits, side>;

    group_gatherer(const pack_args& args, std::uint8_t flip)
        : from_(args.source.as<const element>()), k_(args.k), flips_(~Bits{} / 255 * flip) {}

    /// Rows run along k, so their groups are words already, and only need transposing. Vectors stop at 256
    /// bits, as more rows at once would outnumber the ways of L1.
    template <int Segments = (Isa::bytes > 16 ? 2 : 1)>
    PENTAD_INLINE void from_rows(Bits* to, index_t first, index_t rows, index_t steps) const {
        constexpr int height = Segments * side;
        const auto [data, rs, cs] = from_;
        const Bits flips = flips_;
        const index_t squares = steps / side * side;
        for (; rows >= height; rows -= height, first += height, to += height) {
            const element* const in = data + first * rs;
            for (index_t step = 0; step < squares; step += side) {
                vec<Bits, height> x[side];
                PENTAD_UNROLL
                for (int i = 0; i < side; ++i) {
                    const auto upper = read_as<segment>(in + i * rs + step * group);
                    if constexpr (Segments == 1) {
                        x[i] = upper ^ flips;
                    } else {
                        x[i] =
                            join<Isa>(upper, read_as<segment>(in + (side + i) * rs + step * group)) ^ flips;
                    }
                }
                interleave(x);
                PENTAD_UNROLL
                for (int i = 0; i < side; ++i) write_to(to + (step + i) * Width, x[i]);
                // The rows are too short for the hardware prefetcher to catch on.
                if (step * sizeof(Bits) % line_bytes != 0) continue;
                PENTAD_UNROLL
                for (int i = 0; i < height; ++i) prefetch(in + (height + i) * rs + step * group);
            }
            word_by_word(to, first, height, squares, steps);
        }
        if constexpr (Segments > 1) {
            from_rows<1>(to, first, rows, steps);
        } else {
            word_by_word(to, first, rows, 0, steps);
        }
    }

    PENTAD_INLINE void word_by_word(Bits* to, index_t first, index_t rows, index_t step, index_t end) const {
        for (; step < end; ++step) {
            for (index_t i = 0; i < rows; ++i)
                write_to(to + step * Width + i, read_as<Bits>(from_.at(first + i, step * group)) ^ flips_);
        }
    }

    /// One group of contiguous columns, `Bytes` of each at a time.
    template <int Bytes = 16>
    PENTAD_INLINE void from_columns(Bits* to, index_t first, index_t rows, index_t p) const {
        constexpr int height = Bytes / sizeof(T);
        constexpr int columns_ahead = 8;
        const index_t cs = from_.cs;
        for (; height <= Width && rows >= height; rows -= height, first += height, to += height) {
            const element* const in = from_.data + first + p * cs;
            vec<element, segment_lanes<element>> x[group];
            PENTAD_UNROLL
            for (int g = 0; g < group; ++g) {
                using piece = std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>;
                if constexpr (Bytes == 16) {
                    __builtin_memcpy(&x[g], in + g * cs, Bytes);
                } else {
                    x[g] = vec<element, segment_lanes<element>>(
                        vec<piece, segment_lanes<piece>>{read_as<piece>(in + g * cs)});
                }
                prefetch(in + (g + columns_ahead) * cs);
            }
            interleave(x);
            PENTAD_UNROLL
            for (int i = 0; i < height / side; ++i) write_to(to + i * side, segment(x[i]) ^ flips_);
        }
        if constexpr (Bytes > 4 && height > side) {
            if (rows > 0) from_columns<Bytes / 2>(to, first, rows, p);
        } else {
            one_by_one(to, first, rows, p);
        }
    }

    PENTAD_INLINE void one_by_one(Bits* to, index_t first, index_t rows, index_t p) const {
        const index_t count = smaller<index_t>(group, k_ - p);
        for (index_t i = 0; i < rows; ++i) {
            Bits bits = 0;
            for (index_t g = 0; g < count; ++g)
                bits |= Bits{element(*from_.at(first + i, p + g) ^ flips_)} << (8 * sizeof(T) * g);
            write_to(to + i, bits);
        }
    }

    strided<const element> from_;
    index_t k_;
    Bits flips_;
};

}  // namespace
}  // namespace pentad::kernels
