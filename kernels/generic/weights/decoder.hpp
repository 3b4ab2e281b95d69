// Reads one layout of packed weights into vectors, with an output in each lane.
//
// Besides its `isa`, the instruction set `Bytes` supplies
//
//   widen(const uint8_t*)      a byte for each lane, as 32-bit integers
//   look_up(table, words)      each byte, which is under 16, replaced by its entry
#pragma once

#include "kernels/generic/simd.hpp"
#include "kernels/weight_kernels.hpp"

namespace pentad::kernels {
namespace {

/// A block of one panel, a byte for each code.
template <class Bytes>
using block_codes = typename Bytes::words[weight_block / 4];

template <class Bytes, int Id>
struct decoder {
    static constexpr weight_layout layout = weight_layouts[Id];
    using V = widest<typename Bytes::isa, float>;
    using reg = typename V::reg;
    using words = vec<std::uint32_t, V::lanes>;
    using integers = vec<std::int32_t, V::lanes>;

    static constexpr int block_bytes = layout.bits * weight_block / 8 * V::lanes;
    static constexpr bool has_table = layout.table[0] != 0;
    static constexpr bool has_minimum =
        layout.scales == scaling::half_and_minimum || layout.scales == scaling::bytes_and_minimums;
    static constexpr bool has_zero_point = layout.scales == scaling::zero_point;
    static constexpr int largest_code = [] {
        int largest = has_table || layout.bits > 8 ? 0 : (1 << layout.bits) - 1;
        for (const int entry : layout.table) largest = entry > largest ? entry : largest;
        return largest;
    }();

    /// Codes 4 step to 4 step + 3 of a block, as the bytes of each lane, with any `Flipped` bit inverted. A
    /// `lane_writer` wrote them.
    template <std::uint8_t Flipped = 0>
    PENTAD_INLINE static words codes(const std::byte* block, unsigned step) {
        words joined = {};
        PENTAD_UNROLL
        for (int word = 0; word < layout.bits; ++word) {
            if (const code_piece piece = code_pieces<layout.bits>.of[step][word]; piece.mask != 0)
                joined |= read_as<words>(block + word * sizeof(words)) >> piece.shift & piece.mask;
        }
        if constexpr (has_table) return Bytes::look_up(table<Flipped>, joined);
        return joined ^ (Flipped * 0x01010101U);
    }

    struct scales {
        reg scale, minimum = {}, zero_point = {};
    };

    /// Of one group of a block.
    PENTAD_INLINE static scales scales_of(const coded_panels& w, index_t block, index_t group) {
        constexpr int groups = weight_block / layout.group;
        const std::byte* const header = w.header(block);
        const auto field = [&](index_t at) PENTAD_INLINE_LAMBDA { return header + at * V::lanes; };
        const auto half = [&](index_t at) PENTAD_INLINE_LAMBDA {
            return V::load(reinterpret_cast<const float16*>(field(at)));
        };
        const auto byte = [&](index_t at) PENTAD_INLINE_LAMBDA {
            return Bytes::widen(reinterpret_cast<const std::uint8_t*>(field(at)));
        };
        if constexpr (layout.scales == scaling::half) {
            return {half(0)};
        } else if constexpr (layout.scales == scaling::half_and_minimum) {
            return {half(0), half(2)};
        } else if constexpr (layout.scales == scaling::power_of_two) {
            const integers e = byte(0);
            return {__builtin_bit_cast(
                reg, e < 2 ? (e + 1) << 21 : (e - 1) << 23)};  // the first two are subnormal
        } else if constexpr (layout.scales == scaling::bytes_and_minimums) {
            return {half(0) * as_floats(byte(4 + (block & 7))),
                    -(half(2) * as_floats(byte(12 + (block & 7))))};
        } else if constexpr (layout.scales == scaling::signed_bytes) {
            return {half(0) * as_floats((byte(2 + (block & 7) * 2 + group) ^ 128) - 128)};
        } else {
            return {.scale = read_as<reg>(field(4 * group)),
                    .zero_point = w.has_float_zero_points ? read_as<reg>(field(4 * (groups + group)))
                                                          : as_floats(byte(4 * groups + group))};
        }
    }

    /// The weights of inputs `exact_run` run to `exact_run` (run + 1) - 1.
    PENTAD_INLINE static void floats(const coded_panels& w, index_t run, reg (&out)[exact_run]) {
        const auto position = static_cast<std::uint64_t>(run);
        if constexpr (layout.scales == scaling::none) {
            using element = std::conditional_t<layout.bits == 32, float,
                                               std::conditional_t<layout.is_bfloat16, bfloat16, float16>>;
            PENTAD_UNROLL
            for (int i = 0; i < exact_run; ++i)
                out[i] =
                    V::load(reinterpret_cast<const element*>(w.codes) + (run * exact_run + i) * V::lanes);
        } else {
            const auto block = static_cast<index_t>(position / 4);
            const auto quarter = static_cast<unsigned>(position % 4);
            const scales by = scales_of(w, block, quarter * exact_run / layout.group);
            // Each step has masks and shifts of its own.
            words steps[2] = {};
            PENTAD_UNROLL
            for (unsigned each = 0; each < 4; ++each) {
                const std::byte* const from = w.codes + block * block_bytes;
                if (each == quarter) steps[0] = codes(from, 2 * each), steps[1] = codes(from, 2 * each + 1);
            }
            PENTAD_UNROLL
            for (unsigned i = 0; i < exact_run; ++i) {
                const reg c = as_floats(code_less_offset(steps[i / 4], i % 4));
                out[i] = has_minimum      ? V::fma(c, by.scale, by.minimum)
                         : has_zero_point ? (c - by.zero_point) * by.scale
                                          : c * by.scale;
            }
        }
    }

    /// Asks for what lies some way past these bytes of a panel's codes, and past this block's header.
    template <int Count>
    PENTAD_INLINE static void look_ahead(const coded_panels& w, index_t block, index_t at, index_t distance) {
        PENTAD_UNROLL
        for (int line = 0; line < Count; line += line_bytes) prefetch(w.codes + at + distance + line);
        if constexpr (layout.scales != scaling::none)
            prefetch(w.headers + (block * w.header_bytes >> w.header_shift) + distance / 4);
    }

    PENTAD_INLINE static reg as_floats(integers x) { return __builtin_convertvector(x, reg); }

private:
    template <std::uint8_t Flipped>
    static constexpr auto table = [] {
        auto entries = layout.table;
        for (std::uint8_t& entry : entries) entry ^= Flipped;
        return entries;
    }();

    PENTAD_INLINE static integers code_less_offset(words four, unsigned which) {
        if constexpr (layout.offset == 0)
            return __builtin_bit_cast(integers, which == 3 ? four >> 24U : four >> (8 * which) & 255U);
        const auto centred =
            __builtin_bit_cast(words, __builtin_bit_cast(vec<std::uint8_t, 4 * V::lanes>, four) -
                                          static_cast<std::uint8_t>(layout.offset));
        return __builtin_bit_cast(integers, centred << (24 - 8 * which)) >> 24;
    }
};

}  // namespace
}  // namespace pentad::kernels
