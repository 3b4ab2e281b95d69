// The panels and vectors of instructions that multiply a group of narrow elements along k and add them into a
// 32-bit lane.
//
// A group fills one 32-bit word of a panel, so the k loop is that of float. An instruction set describes its
// instruction in a type `Dot`, with:
//   isa, needs                    the base instruction set, and the features that the instruction takes
//   element                       int8 or bfloat16
//   a_packed, b_packed            the types that it multiplies. Unsigned ones hold a signed x as x + 128. If
//                                 bytes meet a 16-bit A, each group becomes two words: its even bytes, and
//                                 its odd.
//   vectors, cols                 the tile
//   multiply_add(a, b, sums)      on vectors of words
//   add_halves(a, b)              optional, for widened bytes: turns on Winograd's inner product
//   multiply_blocks(a, b, sums)   optional, for groups of 64 bits: two rows by two columns, down the columns
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct grouped_format {
    using T = typename Dot::element;
    using base = typename Dot::isa;
    static constexpr bool integer = std::is_same_v<T, int8>;
    static constexpr int lanes = base::bytes / 4;
    static constexpr int mr = Dot::vectors * lanes;
    static constexpr int nr = Dot::cols;

    /// Words are unsigned for integers, so that their sums wrap.
    using word = std::conditional_t<integer, std::uint32_t, float>;
    using reg = vec<word, lanes>;

    static constexpr bool has_blocks = requires(reg x) { Dot::multiply_blocks(x, x, x); };
    using group_bits = std::conditional_t<has_blocks, std::uint64_t, std::uint32_t>;
    static constexpr int group = sizeof(group_bits) / sizeof(T);
    static constexpr int planes = sizeof(typename Dot::a_packed) / sizeof(T);
    static constexpr bool a_is_unsigned = integer && std::is_unsigned_v<typename Dot::a_packed>;

    /// Winograd: a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1. The last two terms belong to one operand
    /// each, so half the multiplications become additions, which more units can do. In integers it is exact.
    static constexpr bool winograd = requires(reg x) { Dot::add_halves(x, x); };
    static constexpr int depth = winograd || has_blocks ? 2 : 1;  // words of a row in a step of the k loop

    /// Integers are padded so that even the narrowest panel is whole vectors. Their panels end with the sum
    /// of each row, for the zero points, and then with its Winograd term.
    static constexpr panel_format panel = {sizeof(T) * planes, integer ? 8 : group,
                                           integer ? (winograd ? 8 : 4) : 0};

    /// In one row of a panel.
    PENTAD_INLINE static index_t words_for(index_t k) {
        return rounded_up(k, panel.group) * panel.element_bytes / 4;
    }

    /// A vector of groups, as the instruction takes it.
    struct factor {
        reg plane[planes];
    };

    template <bool IsUnsigned>
    PENTAD_INLINE static factor factor_of(reg bytes) {
        using halves = vec<std::conditional_t<IsUnsigned, std::uint16_t, std::int16_t>, 2 * lanes>;
        using unsigned_halves = vec<std::uint16_t, 2 * lanes>;
        if constexpr (planes == 1) {
            return {bytes};
        } else if constexpr (IsUnsigned) {
            return {bytes & 0x00ff00ffU, reg(halves(bytes) >> 8U)};
        } else {
            return {reg(halves(unsigned_halves(bytes) << 8U) >> 8), reg(halves(bytes) >> 8)};
        }
    }

    PENTAD_INLINE static reg add_product(reg sums, const factor& a, const factor& b) {
        PENTAD_UNROLL
        for (int i = 0; i < planes; ++i) sums = Dot::multiply_add(a.plane[i], b.plane[i], sums);
        return sums;
    }

    /// The instruction itself sums the bytes of each group, against ones.
    template <bool IsUnsigned>
    PENTAD_INLINE static reg add_bytes(reg sums, const factor& x) {
        const factor ones = factor_of<true>(reg{} + 0x01010101U);
        return IsUnsigned ? add_product(sums, x, ones) : add_product(sums, ones, x);
    }

    /// What `multiply_panels` takes in place of a vector of floats.
    struct words {
        using isa = base;
        using real = word;
        using reg = grouped_format::reg;
        static constexpr int lanes = grouped_format::lanes;

        PENTAD_INLINE static reg load(const void* from) { return read_as<reg>(from); }
        PENTAD_INLINE static void store(real* to, reg x) { write_to(to, x); }
        PENTAD_INLINE static reg fma(reg a, reg b, reg sums) { return Dot::multiply_add(a, b, sums); }
        PENTAD_INLINE static void keep(reg x) {
            if constexpr (requires { base::keep_in_register(x); }) base::keep_in_register(x);
        }
        PENTAD_INLINE static reg broadcast(real x) {
            return __builtin_bit_cast(reg,
                                      __builtin_bit_cast(std::uint32_t, x) + vec<std::uint32_t, lanes>{});
        }

        template <int MV, int NR>
            requires winograd
        PENTAD_INLINE static void add_two_steps(tile<words, MV, NR>& sums, const real* a, const real* b) {
            const auto a0 = column<words, MV>::load(a);
            const auto a1 = column<words, MV>::load(a + mr);
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j) {
                const reg b0 = broadcast(b[j]);
                const reg b1 = broadcast(b[nr + j]);
                PENTAD_UNROLL
                for (int i = 0; i < MV; ++i) {
                    sums.col[j].v[i] =
                        fma(Dot::add_halves(a0.v[i], b1), Dot::add_halves(a1.v[i], b0), sums.col[j].v[i]);
                }
                sums.col[j].keep();
            }
            a0.keep(), a1.keep();
        }

        /// Two columns' vectors hold the upper and the lower block of their four rows.
        template <int MV, int NR>
            requires has_blocks
        PENTAD_INLINE static void add_two_steps(tile<words, MV, NR>& sums, const real* a, const real* b) {
            const auto row_pairs = column<words, 2 * MV>::load(a);
            PENTAD_UNROLL
            for (int j = 0; j < NR; j += 2) {
                const reg column_pair = load(b + 2 * j);
                PENTAD_UNROLL
                for (int i = 0; i < 2 * MV; ++i) {
                    reg& block = sums.col[j + i % 2].v[i / 2];
                    block = Dot::multiply_blocks(row_pairs.v[i], column_pair, block);
                }
            }
        }

        /// For an instruction that takes its word of B from a lane, which compilers do not find unaided.
        template <int MV, int NR, class D = Dot>
            requires requires { &D::multiply_add_lane; }
        PENTAD_INLINE static void add_step_by_lane(tile<words, MV, NR>& sums, const real* a, const real* b) {
            const auto a_column = column<words, MV>::load(a);
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j) {
                const reg b_row = load(b + j / lanes * lanes);
                PENTAD_UNROLL
                for (int i = 0; i < MV; ++i)
                    sums.col[j].v[i] =
                        D::multiply_add_lane(a_column.v[i], b_row, j % lanes, sums.col[j].v[i]);
            }
        }
    };
};

}  // namespace
}  // namespace pentad::kernels
