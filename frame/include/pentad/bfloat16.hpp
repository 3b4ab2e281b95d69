// Conversions between float and bfloat16.
#pragma once

#include <bit>

#include <pentad/needs_cxx20.hpp>
#include <pentad/types.hpp>

namespace pentad {

/// Exact.
constexpr float to_float(bfloat16 x) noexcept { return std::bit_cast<float>(std::uint32_t{x.bits} << 16U); }

/// Rounds to nearest, ties to even. A NaN stays a NaN.
constexpr bfloat16 to_bfloat16(float x) noexcept {
    const auto bits = std::bit_cast<std::uint32_t>(x);
    const std::uint32_t upper_half = bits >> 16U;
    const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
    return {static_cast<std::uint16_t>(is_nan ? upper_half | 0x40U
                                              : (bits + 0x7fffU + (upper_half & 1U)) >> 16U)};
}

}  // namespace pentad
