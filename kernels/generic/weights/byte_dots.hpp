// The two kinds of instruction that multiply bytes, each made into the `dot` that rounded.hpp wants.
#pragma once

#include <bit>

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

/// The four bytes of a step, in every lane.
template <class Words>
PENTAD_INLINE Words step_of(const std::int8_t* x, int step) {
    return Words{} + read_as<std::uint32_t>(x + 4 * step);
}

/// For an instruction that adds four products to each lane: `Ops::add_quads(sums, codes, x)`.
template <class Ops>
struct by_quads : Ops {
    template <int Largest, int Steps, class Words>
    PENTAD_INLINE static auto dot(const Words* codes, const std::int8_t* x) {
        vec<std::int32_t, lanes_of<Words>> sums = {};
        PENTAD_UNROLL
        for (int step = 0; step < Steps; ++step)
            sums = Ops::add_quads(sums, codes[step], step_of<Words>(x, step));
        return sums;
    }
};

/// For one that adds two products of an unsigned and a signed byte, and saturates at 16 bits:
/// `Ops::multiply_pairs(codes, x)`. Small codes leave room to add several of those before `Ops::add_pairs`
/// widens them. A whole byte leaves none, and fits at all only as a magnitude, with its sign given to x.
template <class Ops>
struct by_pairs : Ops {
    static constexpr bool takes_unsigned = false;

    template <int Largest, int Steps, class Words>
    PENTAD_INLINE static auto dot(const Words* codes, const std::int8_t* x) {
        constexpr bool is_signed = Largest > 127;
        constexpr int fitting =
            is_signed ? 1 : static_cast<int>(std::bit_floor(unsigned{INT16_MAX / (2 * 127 * Largest)}));
        vec<std::int32_t, lanes_of<Words>> sums = {};
        vec<std::int16_t, 2 * lanes_of<Words>> pairs = {};
        PENTAD_UNROLL
        for (int step = 0; step < Steps; ++step) {
            const Words bytes = step_of<Words>(x, step);
            pairs += is_signed ? Ops::multiply_pairs(Ops::magnitudes(codes[step]),
                                                     Ops::with_signs(bytes, codes[step]))
                               : Ops::multiply_pairs(codes[step], bytes);
            if ((step + 1) % fitting == 0 || step + 1 == Steps)
                sums += Ops::add_pairs(pairs), pairs = decltype(pairs){};
        }
        return sums;
    }
};

}  // namespace
}  // namespace pentad::kernels
