// The panels and vectors of instructions that multiply a group of narrow elements along k and add them into a
// 32-bit lane.
//
// A group fills one 32-bit word of a panel, so the k loop is that of float. An instruction set describes its
// instruction in a type `Dot`, with:
//   isa, needs                 the base instruction set, and the features that the instruction takes
//   element                    int8 or bfloat16
//   a_packed, b_packed         the types in the panels. Unsigned bytes hold x + 128.
//   vectors, cols              the tile
//   multiply_add(a, b, sums)   on vectors of words
//   add_halves(a, b)           optional, for 16-bit elements: turns on Winograd's inner product
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct grouped_format {
    using T = typename Dot::element;
    using base = typename Dot::isa;
    static constexpr bool integer = std::is_same_v<T, int8>;
    static constexpr int group = 4 / sizeof(typename Dot::a_packed);
    static constexpr int lanes = base::bytes / 4;
    static constexpr int mr = Dot::vectors * lanes;
    static constexpr int nr = Dot::cols;
    /// Winograd: a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1. The last two terms belong to one operand
    /// each, so half the multiplications become additions, which more units can do. In integers it is exact.
    static constexpr bool winograd = requires(vec<std::uint32_t, lanes> x) { Dot::add_halves(x, x); };
    static constexpr int depth = winograd ? 2 : 1;  // words of k in a step
    /// Integer panels end with the sum of each row, for the zero points, and then with its Winograd term.
    static constexpr int trailer_bytes = integer ? 4 * depth : 0;

    static index_t words_for(index_t k) { return (k + group * depth - 1) / (group * depth) * depth; }

    /// Words, which are unsigned for integers so that their sums wrap.
    struct words {
        using isa = base;
        using real = std::conditional_t<integer, std::uint32_t, float>;
        using reg = vec<real, grouped_format::lanes>;
        static constexpr int lanes = grouped_format::lanes;

        PENTAD_INLINE static reg load(const real* from) { return read_as<reg>(from); }
        PENTAD_INLINE static void store(real* to, reg x) { __builtin_memcpy(to, &x, sizeof x); }
        PENTAD_INLINE static reg fma(reg a, reg b, reg sums) { return Dot::multiply_add(a, b, sums); }
        PENTAD_INLINE static void keep(reg x) {
            if constexpr (requires { base::keep_in_register(x); }) base::keep_in_register(x);
        }
        PENTAD_INLINE static void add_two_steps(auto& sums, const real* a, const real* b) {
            const auto a0 = column<words, Dot::vectors>::load(a);
            const auto a1 = column<words, Dot::vectors>::load(a + mr);
            PENTAD_UNROLL
            for (int j = 0; j < nr; ++j) {
                const reg b0 = broadcast(b[j]);
                const reg b1 = broadcast(b[nr + j]);
                PENTAD_UNROLL
                for (int i = 0; i < Dot::vectors; ++i) {
                    sums.col[j].v[i] =
                        fma(Dot::add_halves(a0.v[i], b1), Dot::add_halves(a1.v[i], b0), sums.col[j].v[i]);
                }
                sums.col[j].keep();
            }
            a0.keep(), a1.keep();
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
        PENTAD_INLINE static reg broadcast(real x) {
            return __builtin_bit_cast(reg,
                                      __builtin_bit_cast(std::uint32_t, x) + vec<std::uint32_t, lanes>{});
        }
    };
    using word = typename words::real;
};

}  // namespace
}  // namespace pentad::kernels
