// Spreads the prefetch of a block evenly over the tiles that run before it is needed.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

/// Covers an m x n block in the course of `tiles` tiles of `k` steps each.
template <class T>
lookahead look_ahead(strided<const T> block, index_t m, index_t n, index_t tiles, index_t k) {
    if (block.rs != 1) {
        if (block.cs != 1) return {};
        block = block.transposed();
        std::swap(m, n);
    }
    if (block.cs == m) m *= n, n = 1;
    const index_t misalignment =
        static_cast<index_t>(reinterpret_cast<std::uintptr_t>(block.data) % cache_line);
    const index_t stride = block.cs * index_t{sizeof(T)};
    const index_t run_bytes =
        m * index_t{sizeof(T)} + (stride % cache_line == 0 ? misalignment : cache_line / 2);

    // Short bursts, so that they do not use up the buffers that the tile's own misses need.
    constexpr index_t short_burst = 4;
    constexpr index_t shortest_interval = 16;
    const index_t lines = ceil_div(ceil_div(run_bytes, cache_line) * n, tiles);
    const index_t bursts = std::min(ceil_div(lines, short_burst), ceil_div(k, shortest_interval));
    return {.run = reinterpret_cast<const char*>(block.data),
            .run_bytes = run_bytes,
            .stride = stride,
            .burst = ceil_div(lines, bursts),
            .interval = ceil_div(k, bursts)};
}

}  // namespace pentad::detail
