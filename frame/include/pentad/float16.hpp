// Conversions between float and float16.
#pragma once

#include <bit>

#include <pentad/needs_cxx20.hpp>
#include <pentad/types.hpp>

namespace pentad {

/// Exact. It is no overload of to_float, which programs pass by name.
constexpr float from_float16(float16 x) noexcept {
    const std::uint32_t size = x.bits & 0x7fffU;
    const std::uint32_t sign = (x.bits & 0x8000U) << 16U;
    if (size >= 0x7c00U) return std::bit_cast<float>(sign | 0x7f800000U | size << 13U);
    if (size >= 0x400U) return std::bit_cast<float>(sign | ((size << 13U) + (112U << 23U)));
    return std::bit_cast<float>(sign | std::bit_cast<std::uint32_t>(static_cast<float>(size) * 0x1p-24F));
}

/// Rounds to nearest, ties to even. From 65520 on that gives infinity. A NaN stays a NaN.
constexpr float16 to_float16(float x) noexcept {
    const auto bits = std::bit_cast<std::uint32_t>(x);
    const std::uint32_t size = bits & 0x7fffffffU;
    const std::uint32_t exponent = size >> 23U;
    const auto rounded = [](std::uint32_t value, std::uint32_t dropped) {
        return (value + (1U << (dropped - 1)) - 1 + (value >> dropped & 1U)) >> dropped;
    };
    const std::uint32_t narrow = size > 0x7f800000U    ? 0x7e00U | (size >> 13U & 0x1ffU)
                                 : size >= 0x47800000U ? 0x7c00U
                                 : exponent > 112      ? rounded(size - (112U << 23U), 13)
                                 : exponent > 100 ? rounded((size & 0x7fffffU) | 0x800000U, 126 - exponent)
                                                  : 0;
    return {static_cast<std::uint16_t>((bits >> 16U & 0x8000U) | narrow)};
}

}  // namespace pentad
