// The two kinds of instruction that multiply bytes, each made into the `add_dots` that rounded.hpp wants.
#pragma once

#include <bit>

#include "kernels/generic/weights/decoder.hpp"

namespace pentad::kernels {
namespace {

/// The four bytes of a step, in every lane.
template <class Ops>
PENTAD_INLINE typename Ops::words step_of(const rounded_block& x, int step) {
    return typename Ops::words{} +
           read_as<std::uint32_t>(reinterpret_cast<const std::byte*>(&x.codes) + index_t{4} * step);
}

/// For an instruction that adds four products to each lane: `Ops::multiply_add(codes, x, sums)`.
template <class Ops>
struct by_quads : Ops {
    /// How many share each step of a token.
    static constexpr int panels = loads_are_dear<typename Ops::isa> ? 2 : 1;

    template <int Largest, int Steps, int Tokens, int Panels>
    PENTAD_INLINE static void add_dots(typename Ops::integers (&sums)[Tokens][Panels],
                                       const block_codes<Ops>* codes, const rounded_block* x,
                                       int first_step) {
        PENTAD_UNROLL
        for (int step = first_step; step < first_step + Steps; ++step) {
            PENTAD_UNROLL
            for (int t = 0; t < Tokens; ++t) {
                const auto bytes = step_of<Ops>(x[t], step);
                PENTAD_UNROLL
                for (int p = 0; p < Panels; ++p)
                    sums[t][p] = Ops::multiply_add(codes[p][step], bytes, sums[t][p]);
            }
        }
    }
};

/// For one that adds two products of an unsigned and a signed byte, and saturates at 16 bits:
/// `Ops::multiply_pairs(codes, x)`. Small codes leave room to add several of those before `Ops::add_pairs`
/// widens them. A whole byte leaves none, and fits at all only as a magnitude, with its sign given to x.
template <class Ops>
struct by_pairs : Ops {
    static constexpr bool takes_unsigned = false;
    static constexpr int panels = 1;

    template <int Largest, int Steps, int Tokens>
    PENTAD_INLINE static void add_dots(typename Ops::integers (&sums)[Tokens][1],
                                       const block_codes<Ops>* of_panel, const rounded_block* x,
                                       int first_step) {
        constexpr bool is_signed = Largest > 127;
        constexpr int fitting =
            is_signed ? 1 : static_cast<int>(std::bit_floor(unsigned{INT16_MAX / (2 * 127 * Largest)}));
        const block_codes<Ops>& codes = *of_panel;
        typename Ops::pairs pairs[Tokens] = {};
        PENTAD_UNROLL
        for (int done = 1; done <= Steps; ++done) {
            const int step = first_step + done - 1;
            const auto factors = is_signed ? Ops::magnitudes(codes[step]) : codes[step];
            PENTAD_UNROLL
            for (int t = 0; t < Tokens; ++t) {
                const auto bytes = step_of<Ops>(x[t], step);
                pairs[t] +=
                    Ops::multiply_pairs(factors, is_signed ? Ops::with_signs(bytes, codes[step]) : bytes);
                if (done % fitting == 0 || done == Steps) {
                    sums[t][0] += Ops::add_pairs(pairs[t]), pairs[t] = typename Ops::pairs{};
                    Ops::pin(sums[t][0]);
                } else {
                    Ops::pin(pairs[t]);
                }
            }
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
