// Every number that the cost model weighs, with its cause. Times are in cycles of a core with two FMA units.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "config/config.hpp"

namespace pentad::detail::thresholds {

inline constexpr index_t line_bytes = 64;

/// The model counts in integers, so that it raises no floating-point flag. Larger extents than this change
/// none of its choices, and three such make a product that does not overflow.
constexpr index_t capped(index_t extent) { return std::min(extent, index_t{1} << 18U); }

/// Half cycles to move one vector through a copy.
inline constexpr index_t plain_copy_halves = 3;
inline constexpr index_t transposing_copy_halves = 7;
/// Half cycles to fetch one vector that no core's own cache holds.
inline constexpr index_t fetch_halves = 6;

/// To reach a tile and to store it.
inline constexpr index_t tiny_call_cycles = 50;

/// A thread must be handed this much to repay the cache lines that it trades with the caller.
inline constexpr index_t cycles_per_thread = 2500;
/// Waking a sleeping thread takes about this long.
inline constexpr index_t wake_cycles = 100'000;
/// Once each thread has this much, its share is cut into several tasks, to even out unequal cores.
inline constexpr index_t cycles_per_task = 4'000'000;
inline constexpr index_t cycles_per_cheap_task = 250'000;
inline constexpr index_t tasks_per_thread = 4;

/// What a task pays to read a row of A or a column of B, counted in products with it.
inline constexpr index_t row_cost_in_place = 8;
inline constexpr index_t copied_row_cost = 24;
inline constexpr index_t column_cost_in_place = 4;
/// Two threads that share a column of C trade a cache line of it, which takes as long as this many FMAs.
inline constexpr index_t shared_line_cost = 1024;
/// A cut across a column of a C in memory restarts the hardware's prefetch, which takes longer still.
inline constexpr index_t cut_column_cost = 8192;
/// Up to this k, the five loops spend more on C than on packing.
inline constexpr index_t short_k = 96;
/// Threads split k once it is this many times the longer side of C.
inline constexpr index_t depth_split_ratio = 8;

/// Up to this m, n and k, a product goes straight to the tiles, whatever its shape.
inline constexpr index_t tiny_extent = 32;
/// So does a longer one that is well shaped, if it is too small for a second thread and stays in L2.
inline constexpr index_t unplanned_extent = 4096;
inline constexpr index_t unplanned_fmas = 10'000;

/// A thin product needs an operand of this many elements before a better path repays its plan.
inline constexpr index_t repays_planning = 512;

/// Dot tiles fill their lanes when a side of C is too thin to, or both too short to repay a transposing copy.
/// They end in a sum across lanes, which k must repay, and the better a side fills vectors, the later it
/// does.
constexpr bool suits_dot(index_t m, index_t n, index_t k, index_t lanes, index_t parts) {
    const index_t thin = std::min(m, n);
    const index_t wide = std::max(m, n);
    if (std::max(wide, k) <= tiny_extent || wide * k <= repays_planning) return false;
    if (thin == 1) return k >= std::max<index_t>(lanes, 8);
    if (thin < lanes) return k >= 4 * parts * lanes;
    if (wide <= 3 * lanes) return k >= 16 * lanes;
    return thin < 2 * lanes && k >= 32 * parts * lanes;
}

/// An operand that runs along k streams best in runs of several pages, which the hardware follows unaided.
inline constexpr index_t page_bytes = 4096;
inline constexpr index_t unaided_run_bytes = 3 * page_bytes / 2;
inline constexpr index_t longest_run_bytes = 4 * page_bytes;
/// With no more row panels than this, the other operand's arrival from memory decides the speed.
inline constexpr index_t thin_panels = 3;
inline constexpr index_t very_thin_panels = 2;

/// Memory delivers this many columns side by side at full speed. L3 delivers more, and a longer run of k
/// spends less on pausing its sums.
inline constexpr index_t columns_from_memory = 8;
inline constexpr index_t columns_from_l3 = max_stream_columns;
/// With more columns of C than this, the direct tiles have time to prefetch A in any order.
inline constexpr index_t stream_max_cols = 16;

/// With a shorter k, a tile has no time to spare for prefetching C, and leaves that to the
/// hardware.
inline constexpr index_t prefetch_c_min_k = 8;

/// Once a row panel of A serves this many columns, an aligned, contiguous copy of it pays.
inline constexpr index_t copy_a_min_cols = 24;
/// A low-precision instruction gains nothing when the operands have to be packed for this few rows or
/// columns.
inline constexpr index_t grouped_min_extent = 16;

/// Up to this many row panels of A, packing B would cost more than the five loops gain.
inline constexpr index_t direct_max_panels = 6;
/// A row panel touches every column of C. With more than this, they outnumber the pages that the TLB keeps.
inline constexpr index_t direct_max_cols = 512;
/// Past a tall A, the microkernel repays packing B from this many columns on.
inline constexpr index_t tall_direct_max_cols = 48;
/// A side that is this many times the other decides how the product should run.
inline constexpr index_t slender = 4;

/// With this many row panels of X each, threads can afford to read the whole triangle separately.
inline constexpr index_t ample_panels = 16;

/// The order of a triangle's diagonal blocks: a row panel of X and its copy then share L1.
inline constexpr index_t triangle_block = 128;
/// Copying and dividing an element of X takes as long as this many more columns of the triangle would.
inline constexpr index_t pivot_columns = 32;
/// With fewer right-hand sides than a tile has, the diagonal tiles idle, so the products should do more.
inline constexpr index_t thin_triangle_block = 32;

/// Successive columns fall into so few sets of L1 that they evict each other.
inline bool aliases_in_l1(index_t stride_bytes) { return std::abs(stride_bytes) % 512 == 0; }

/// How many columns of a row panel stay in an L1 of eight ways, each a page in size.
inline index_t columns_that_l1_holds(index_t stride_bytes) {
    constexpr index_t ways = 8;
    constexpr index_t spread_out = 256;  // as good as a panel gets, with the other operand beside it
    const index_t alignment = std::clamp(stride_bytes & -stride_bytes, spread_out, page_bytes);
    return ways * page_bytes / alignment;
}

/// Leaves room for what streams through beside it.
inline index_t room_in(index_t cache_bytes) { return cache_bytes / 2; }
inline bool stays_in(index_t cache_bytes, index_t bytes) { return bytes <= room_in(cache_bytes); }

/// For what shares L2 with an operand that stays there: paused sums, a block of C, or rows in passing.
inline index_t side_buffer_bytes(const cache_sizes& caches) { return room_in(caches.l2) / 2; }
/// An operand of this size is likely to be in L3, however many cores share that.
inline index_t nearby_bytes(const cache_sizes& caches) { return std::min(4 * caches.l2, room_in(caches.l3)); }
/// A block of a streaming B shares L2 with the next one and with A.
inline index_t streaming_block_bytes(const cache_sizes& caches) { return room_in(caches.l2) / 3; }
/// A block of C that is large enough to repay packing its operands again.
inline index_t packed_stage_bytes(const cache_sizes& caches) { return 8 * caches.l2; }

}  // namespace pentad::detail::thresholds
