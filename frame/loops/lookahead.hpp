// Spreads the prefetch of a block evenly over the tiles that run before it is needed.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

/// The runs of an m x n block, at no pace yet. A first line that the block only partly covers may be left
/// out.
inline lookahead runs_of(strided<const void> block, index_t element_bytes, index_t m, index_t n) {
    if (block.rs != 1) {
        if (block.cs != 1) return {};
        block = block.transposed();
        std::swap(m, n);
    }
    if (block.cs == m) m *= n, n = 1;
    const index_t bytes = m * element_bytes;
    return {.run = static_cast<const char*>(block.data) + (bytes - 1) % cache_line,
            .run_bytes = bytes,
            .stride = block.cs * element_bytes,
            .runs = n};
}

inline index_t pairs_in(const lookahead& ahead) {
    return ceil_div(ahead.run_bytes, 2 * cache_line) * ahead.runs;
}

/// Sets the pace at which `pairs` are covered in the course of `tiles` tiles of `k` steps each.
inline lookahead paced(lookahead ahead, index_t pairs, index_t tiles, index_t k) {
    if (ahead.runs == 0) return {};
    // Short bursts, so that they do not use up the buffers that the tile's own misses need.
    constexpr index_t short_burst = 3;
    constexpr index_t shortest_interval = 16;
    const index_t for_each_tile = ceil_div(pairs, tiles);
    const index_t bursts = std::min(ceil_div(for_each_tile, short_burst), ceil_div(k, shortest_interval));
    ahead.burst = ceil_div(for_each_tile, bursts);
    ahead.interval = ceil_div(k, bursts);
    return ahead;
}

inline lookahead look_ahead(strided<const void> block, index_t element_bytes, index_t m, index_t n,
                            index_t tiles, index_t k) {
    const lookahead ahead = runs_of(block, element_bytes, m, n);
    return paced(ahead, pairs_in(ahead), tiles, k);
}

}  // namespace pentad::detail
