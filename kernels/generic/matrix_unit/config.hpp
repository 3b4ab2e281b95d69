// The data that a matrix unit and its twin both take.
#pragma once

#include <cstdint>

namespace pentad::kernels {

inline constexpr int tile_side = 16;
inline constexpr int tile_row_bytes = 64;

/// As `ldtilecfg` reads it. A tile with no shape must not be used.
struct alignas(64) tile_config {
    std::uint8_t palette = 1;  // zero when the unit is released
    std::uint8_t start_row = 0;
    std::uint8_t reserved[14] = {};
    std::uint16_t row_bytes[16] = {};
    std::uint8_t rows[16] = {};
};

/// The elements of the rows, and then those of the groups.
enum class tile_types : std::uint8_t { s8_s8, s8_u8, u8_s8, u8_u8, bf16 };

}  // namespace pentad::kernels
