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

/// How many columns it takes to come back to nearly the same place in a page, if that is very few, and
/// otherwise zero. A leading dimension of a power of two plus or minus one does that.
inline index_t short_period(index_t stride_bytes) {
    constexpr index_t nearly = 16;
    for (index_t columns = 1; std::abs(stride_bytes) > nearly && columns <= 4; ++columns) {
        if ((columns * (stride_bytes & (page_bytes - 1)) + nearly) % page_bytes <= 2 * nearly) return columns;
    }
    return 0;
}

/// Successive columns fall into so few sets of L1 that they evict each other.
inline bool aliases_in_l1(index_t stride_bytes) {
    return stride_bytes % 512 == 0 || short_period(stride_bytes) != 0;
}

/// Whether so many columns, each read a few lines ahead, would nearly fill some sets of L1. A stride that is
/// close to a page, or to a simple fraction of one, does that.
inline bool crowd_in_l1(index_t columns, index_t stride_bytes) {
    constexpr index_t window = 8 * cache_line;
    constexpr index_t spare_ways = 6;
    index_t neighbours = 0;
    for (index_t j = 0; j < columns; ++j)
        neighbours += (j * (stride_bytes & (page_bytes - 1)) + window / 2) % page_bytes < window ? 1 : 0;
    return neighbours > spare_ways;
}

/// How many columns of a row panel stay in an L1 of eight ways, each a page in size.
inline index_t columns_that_l1_holds(index_t stride_bytes) {
    constexpr index_t ways = 8;
    constexpr index_t spread_out = 256;  // as good as a panel gets, with the other operand beside it
    const index_t alignment = std::clamp(stride_bytes & -stride_bytes, spread_out, page_bytes);
    const index_t held = ways * page_bytes / alignment;
    const index_t period = short_period(stride_bytes);  // whose drift spreads the columns over twice the sets
    return period == 0 ? held : std::min(held, 2 * ways * period);
}

inline index_t share_of(index_t cache_bytes, index_t thousandths) { return cache_bytes * thousandths / 1000; }

/// The bytes that may count on staying in a cache of this size.
inline index_t room_in(const config& tuning, index_t cache_bytes) {
    return share_of(cache_bytes, tuning.planner.resident_share);
}

}  // namespace pentad::detail
