// What the planner assumes of every cache.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "config/config.hpp"
#include "frame/plan/range.hpp"

namespace pentad::detail {

inline constexpr index_t cache_line = 64;
inline constexpr index_t page_bytes = 4096;

/// The planner counts in integers, so that it raises no floating-point flag. Larger extents than this change
/// none of its choices, and three such make a product that does not overflow.
constexpr index_t capped(index_t extent) { return std::min(extent, index_t{1} << 18U); }

inline index_t panel_bytes(panel_format format, index_t width, index_t k) {
    const index_t steps = format.group == 1 ? k : round_up(k, format.group);
    return round_up(width * (steps * format.element_bytes + format.trailer_bytes), cache_line);
}

/// Successive columns fall into so few sets of L1 that they evict each other.
inline bool aliases_in_l1(index_t stride_bytes) { return std::abs(stride_bytes) % 512 == 0; }

/// How many columns of a row panel stay in an L1 of eight ways, each a page in size.
inline index_t columns_that_l1_holds(index_t stride_bytes) {
    constexpr index_t ways = 8;
    constexpr index_t spread_out = 256;  // as good as a panel gets, with the other operand beside it
    const index_t alignment = std::clamp(stride_bytes & -stride_bytes, spread_out, page_bytes);
    return ways * page_bytes / alignment;
}

inline index_t share_of(index_t cache_bytes, index_t thousandths) { return cache_bytes * thousandths / 1000; }

/// The bytes that may count on staying in a cache of this size.
inline index_t room_in(const config& tuning, index_t cache_bytes) {
    return share_of(cache_bytes, tuning.planner.resident_share);
}

}  // namespace pentad::detail
