// The planner's numbers that depend on the CPU, each with its reason. Times are in cycles of a core with two
// FMA units.
//
// What pays on one CPU loses on another, so these are values in a config and not constants: a row of the
// registry or PENTAD_THRESHOLDS may override any of them. The price is a load where a constant would have
// been folded. The defaults were fitted on Zen 3. config_text.cpp gives the range in which each is safe.
#pragma once

#include <pentad/types.hpp>

namespace pentad::detail {

struct thresholds {
    // ---- These decide the bits: which method runs, whether dot tiles do, and where k is cut. ----

    /// To pack 64 bytes of the wide operand, for a method that cannot read it where it lies.
    index_t packed_line_cycles = 8;

    /// Where a row has a method with narrower vectors: the longest k at which the time goes into storing C,
    /// the most columns at which it goes into loading A, and the longest k for a C of about one vector's
    /// rows.
    index_t store_bound_max_k = 6;
    index_t load_bound_max_cols = 3;
    index_t one_vector_max_k = 64;

    /// Up to this m, n and k, a product goes straight to the tiles, whatever its shape.
    index_t tiny_extent = 32;
    /// A thin product needs an operand of this many elements before a better path repays its plan.
    index_t repays_planning = 512;

    /// Dot tiles end in a sum across lanes, which k must repay. The better a side of C fills a vector, the
    /// longer k must be: in elements for a single row or column, and otherwise in vectors.
    index_t dot_single_min_k = 8;
    index_t dot_thin_min_vectors = 4;     // a side is shorter than a vector
    index_t dot_small_min_vectors = 16;   // neither is longer than a tile
    index_t dot_narrow_min_vectors = 32;  // one is shorter than two vectors
    /// With that last k, they also take a triangular or a ragged C of up to so many vectors.
    index_t dot_triangle_vectors = 24;
    index_t dot_ragged_vectors = 8;
    /// A triangular C needs a plan for them, which a shorter k does not repay.
    index_t dot_triangle_min_k = 128;

    /// A C with no more than this on either side takes dot tiles even if the wider side must be copied.
    index_t few_sums_bytes = 16;

    /// In thousandths. A side that fills more of its vectors than this is left to the other tiles, which load
    /// fewer whole vectors.
    index_t dot_max_fill = 1000;

    /// An operand that runs along k streams best in runs of several pages.
    index_t longest_run_bytes = 16384;
    /// With no more row panels than this, the other operand's arrival from memory decides the speed. KC is
    /// then doubled, and with very few it is doubled again.
    index_t thin_panels = 3;
    index_t very_thin_panels = 2;
    /// Against up to `tall_direct_max_cols`, an operand with contiguous columns is cut at this k, so that the
    /// copy of a row panel stays in L1.
    index_t row_panel_k = 1 << 19;
    /// Past a tall A, the microkernel repays packing B from this many columns on.
    index_t tall_direct_max_cols = 48;
    /// With more columns of C than this, the direct tiles have time to prefetch A in any order.
    index_t stream_max_cols = 16;
    /// A side that is this many times the other decides how the product should run.
    index_t slender = 4;

    /// The order of a triangle's diagonal blocks: a row panel of X and its copy then share L1.
    index_t triangle_block = 128;
    /// With fewer right-hand sides than a tile has, the diagonal tiles idle, so the products should do more.
    index_t thin_triangle_block = 32;
    /// From this order and this many right-hand sides on, trmm repays packing for the five loops.
    index_t packed_trmm_min_order = 512;
    index_t packed_trmm_min_sides = 256;

    /// LU and Cholesky of up to this order are one recursion, as panels would only make their products
    /// smaller.
    index_t undivided_order = 160;
    /// Otherwise a panel has this fraction of the columns that are left, within limits. A wide one makes an
    /// efficient update, but is slow itself, and runs on one thread.
    index_t panel_share = 6;
    index_t narrowest_panel = 48;
    index_t widest_panel = 240;
    /// QR also pays for a block reflector, in proportion to the width.
    index_t qr_panel_share = 16;
    index_t narrowest_qr_panel = 16;
    /// Up to this many columns, passes over them take less time than products with so short a k.
    index_t lu_leaf_cols = 8;
    index_t qr_leaf_cols = 8;
    /// A matrix this small stays so near the core that level 2 reflects it sooner than a block reflector is
    /// formed.
    index_t unblocked_qr_bytes = 32768;

    /// With a shorter side than this, a product that allows a normwise error is not even weighed for it.
    index_t normwise_min_extent = 128;
    /// In thousandths, and twice this for a second level: what a method must gain to be worth its accuracy.
    index_t least_normwise_gain = 15;
    /// LU halves a matrix, for the sake of such a product, if each half has this many columns.
    index_t normwise_half_cols = 500;
    /// 1 runs the terms on Winograd's inner product. It needs adders beside the FMA units, and a quarter more
    /// instructions. So it gains on a Zen core that the program has to itself, and loses on a shared one.
    index_t spare_adders = 0;
    /// A term passes through several blocks of C. Where memory is slow, this multiple of KC repays a shorter
    /// MC.
    index_t term_kc_multiple = 1;
    /// To start a tile of a term, and to scale its sums back.
    index_t term_tile_cycles = 50;
    /// For 64 bytes in memory: to find their scale, to add them to a sum, and to add a term to them.
    index_t surveyed_line_cycles = 12;
    index_t summed_line_cycles = 16;
    index_t target_line_cycles = 4;

    // ---- The time of a product. ----

    /// Half cycles to move one vector through a copy.
    index_t plain_copy_halves = 3;
    index_t transposing_copy_halves = 7;
    /// Half cycles to fetch one vector that no core's own cache holds.
    index_t fetch_halves = 6;
    /// To reach a tile and to store it.
    index_t tiny_call_cycles = 50;
    /// Copying and dividing an element of X takes as long as this many more columns of the triangle would.
    index_t pivot_columns = 32;
    /// What a core reads or writes in a cycle of level 1 or 2, from L2.
    index_t streamed_bytes_per_cycle = 32;

    // ---- The path. ----

    /// A well-shaped product needs no plan if it is too small for a second thread and stays in L2.
    index_t unplanned_extent = 4096;
    index_t unplanned_fmas = 10'000;
    /// Up to this many row panels of A, packing B would cost more than the five loops gain.
    index_t direct_max_panels = 6;
    /// A row panel touches every column of C. With more than this, they outnumber the pages that the TLB
    /// keeps.
    index_t direct_max_cols = 512;
    /// Likewise where C is beyond L2 and k is short. The five loops walk such a C down its columns.
    index_t short_k_direct_max_cols = 512;
    /// With so short a k, a tile is over before its part of C has arrived, unless C is walked down its
    /// columns.
    index_t descending_max_k = 16;
    /// With so few columns, starting a row panel costs as much as its tiles, so that k may be twice as long.
    index_t descending_few_cols = 16;

    /// The thin tiles start and end each row at a cost, which a shorter k does not repay.
    index_t thin_min_k = 128;

    /// From so many tokens on, rounded ones repay a matrix unit's trip through memory for each block.
    index_t matrix_unit_min_tokens = 8;
    /// From so many tokens on, exact weights repay being decoded into micropanels for the five loops.
    index_t decoding_min_tokens = 24;

    // ---- Copies and prefetches. ----

    /// Once a row panel of A serves this many columns, an aligned, contiguous copy of it pays.
    index_t copy_a_min_cols = 24;
    /// From this many on, it pays even for one that stays in L1, if its vectors straddle cache lines.
    index_t align_a_min_cols = 1 << 19;
    /// So many row panels repay copying a B that lies across k and does not stay in L1.
    index_t copy_b_min_panels = 4;
    /// The nearest TLB maps this many pages. A B whose k block spreads over more is copied.
    index_t mapped_pages = 1 << 19;
    /// With a shorter k, a tile has no time to spare for prefetching C, and leaves that to the hardware.
    index_t prefetch_c_min_k = 8;
    /// The hardware follows a run of this length unaided.
    index_t unaided_run_bytes = 6144;
    /// Memory delivers this many columns side by side at full speed, and L3 more. A longer run of k spends
    /// less on pausing its sums.
    index_t columns_from_memory = 8;
    index_t columns_from_l3 = 16;

    // ---- Shares of the caches, in thousandths. ----

    /// For an operand that stays in a cache, which leaves room for what streams through beside it.
    index_t resident_share = 500;
    /// For what shares L2 with such an operand: paused sums, a block of C, or rows in passing.
    index_t side_buffer_share = 250;
    /// A block of a streaming B shares L2 with the next one and with A.
    index_t streaming_block_share = 167;
    /// An operand of this share of L2 is likely to be in L3, however many cores use that.
    index_t nearby_share = 4000;
    /// A buffered block of C with this share of L2 is large enough to repay packing its operands again.
    index_t packed_stage_share = 8000;

    // ---- Threads. ----

    /// A call with no more multiply-adds than this does not even ask how many threads there are.
    index_t unshared_macs = 32768;
    /// Nor does a factorisation that takes less than this: its steps are too short to share.
    index_t unshared_factor_cycles = 100'000;
    /// A thread must be handed this much to repay the cache lines that it trades with the caller.
    index_t cycles_per_thread = 2500;
    /// For each nanosecond by which a hand-off is found to be slow: how much more a call needs to be shared
    /// at all, and how much `shared_line_cost` grows.
    index_t cycles_per_delay = 90;
    index_t line_cost_per_delay = 32;
    /// Waking a sleeping thread takes about this long.
    index_t wake_cycles = 100'000;
    /// Once each thread has this much, its share is cut into several tasks, to even out unequal cores.
    index_t cycles_per_task = 4'000'000;
    index_t cycles_per_cheap_task = 250'000;
    index_t tasks_per_thread = 4;

    /// What a task pays to read a row of A or a column of B, counted in products with it.
    index_t row_cost_in_place = 8;
    index_t copied_row_cost = 24;
    index_t column_cost_in_place = 4;
    /// Two threads that share a column of C trade a cache line of it, which takes as long as this many FMAs.
    index_t shared_line_cost = 1024;
    /// To hand another core a line of a small X, which the caller has probably just written.
    index_t traded_line_cycles = 0;
    /// A cut across a column of a C in memory restarts the hardware's prefetch, which takes longer still.
    index_t cut_column_cost = 8192;
    /// Up to this k, the five loops spend more on C than on packing.
    index_t short_k = 96;
    /// Threads split k once it is this many times the longer side of C.
    index_t depth_split_ratio = 8;
    /// A sum that is kept apart, and folded in by another thread, takes as long as this many FMAs.
    index_t folded_sum_cost = 64;
    /// A task with fewer columns than this spends much of its time on packing A.
    index_t shared_b_min_cols = 512;
    /// A task with fewer row panels than this would stream a shared B from L3 faster than it can be had.
    index_t shared_b_min_panels = 4;
    /// With this many row panels of X each, threads can afford to read the whole triangle separately.
    index_t ample_panels = 16;
};

}  // namespace pentad::detail
