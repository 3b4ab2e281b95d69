// NEON's operations on bytes, for packed weights.
#pragma once

#include <array>

#include "kernels/neon/isa.hpp"

namespace pentad::kernels {
namespace {

struct neon_bytes {
    using isa = neon;
    static constexpr cpu_features needs = isa::needs;
    static constexpr bool takes_unsigned = false;
    using words = vec<std::uint32_t, 4>;
    using integers = vec<std::int32_t, 4>;

    PENTAD_INLINE static integers widen(const std::uint8_t* from) {
        const uint8x8_t bytes = vreinterpret_u8_u32(vdup_n_u32(read_as<std::uint32_t>(from)));
        return integers(vmovl_u16(vget_low_u16(vmovl_u8(bytes))));
    }
    PENTAD_INLINE static words look_up(const std::array<std::uint8_t, 16>& table, words x) {
        return words(vqtbl1q_u8(read_as<uint8x16_t>(&table), uint8x16_t(x)));
    }

    /// Two products fit 16 bits, as x is never -128.
    PENTAD_INLINE static integers multiply_add(words codes, words x, integers sums) {
        const int16x8_t low = vmull_s8(vget_low_s8(int8x16_t(codes)), vget_low_s8(int8x16_t(x)));
        return integers(
            vpadalq_s16(int32x4_t(sums), vpaddq_s16(low, vmull_high_s8(int8x16_t(codes), int8x16_t(x)))));
    }
};

}  // namespace
}  // namespace pentad::kernels
