#include "config/cache_model.hpp"

#include <algorithm>
#include <numeric>

namespace pentad::detail {
namespace {

constexpr index_t kib = 1024;
constexpr cache_sizes modest_caches{32 * kib, 256 * kib, 4096 * kib};

// Keeps every product of blocksizes far from overflow.
constexpr index_t largest_block = index_t{1} << 20U;

index_t positive_or(index_t size, index_t fallback) { return size > 0 ? size : fallback; }

index_t rounded(index_t size, index_t unit, index_t limit = largest_block) {
    return std::max(std::min(size, limit) / unit, index_t{1}) * unit;
}

/// A micropanel of B stays in half of L1 while those of A stream past it.
index_t model_kc(const method& tile) {
    constexpr index_t hides_update_of_c = 128;
    constexpr index_t gains_no_more = 512;
    return std::clamp(modest_caches.l1 / 2 / (tile.nr * tile.b.format.element_bytes), hides_update_of_c,
                      gains_no_more);
}

index_t largest_kc(const method& tile) {
    const index_t step =
        index_t{tile.mr} * tile.a.format.element_bytes + tile.nr * tile.b.format.element_bytes;
    const index_t trailers = tile.mr * tile.a.format.trailer_bytes + tile.nr * tile.b.format.trailer_bytes;
    // Each panel is padded to a cache line, which takes nothing when k is a multiple of a line.
    constexpr index_t line = 64;
    return (max_micropanel_bytes - (trailers > 0 ? trailers + 2 * line : 0)) / step / line * line;
}

}  // namespace

blocksizes overlay(const blocksizes& preferred, const blocksizes& fallback) noexcept {
    return {positive_or(preferred.mc, fallback.mc), positive_or(preferred.kc, fallback.kc),
            positive_or(preferred.nc, fallback.nc)};
}

cache_sizes with_assumed_sizes(cache_sizes caches) noexcept {
    caches.l1 = positive_or(caches.l1, modest_caches.l1);
    caches.l2 = positive_or(caches.l2, modest_caches.l2);
    caches.l3 = positive_or(caches.l3, std::max(modest_caches.l3, caches.l2));
    return caches;
}

blocksizes complete_blocksizes(const blocksizes& given, const method& tile, const cache_sizes& caches,
                               index_t a_share) noexcept {
    const index_t kc = rounded(positive_or(given.kc, model_kc(tile)),
                               std::lcm(tile.a.format.group, tile.b.format.group), largest_kc(tile));

    // Each packed block leaves part of its cache to the operands that pass through.
    // Past these extents packing is under a percent of the work, so more would only cost memory.
    constexpr index_t ample_mc = 1024;
    constexpr index_t ample_nc = 4096;
    const cache_sizes sizes = with_assumed_sizes(caches);
    const index_t mc = std::min(sizes.l2 * a_share / 1000 / (kc * tile.a.format.element_bytes), ample_mc);
    const index_t nc = std::min(sizes.l3 / 2 / (kc * tile.b.format.element_bytes), ample_nc);
    return {rounded(positive_or(given.mc, mc), tile.mr), kc, rounded(positive_or(given.nc, nc), tile.nr)};
}

}  // namespace pentad::detail
