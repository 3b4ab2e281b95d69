// A plan: how one problem is to be computed.
//
// The best way depends on the shape, the strides, the caches and the threads, but the bits may depend on the
// shape and the config alone. So every choice is made here, before any work, and the result is a plain value
// with no address of an operand: it can be printed, kept for later calls, and tested for machines that are
// not at hand. The price is about a hundred cycles, which a tiny product is spared (tiny.hpp).
#pragma once

#include <cstdint>

#include "config/config.hpp"
#include "frame/plan/problem.hpp"

namespace pentad::detail {

enum class path : std::uint8_t {
    automatic,   // only in a `forcing`
    scale,       // k or alpha is zero: C = beta C
    tiny,        // straight to the tiles, with no workspace
    direct,      // row panels of A sweep a B that stays in cache
    stream,      // as direct, a few columns of a large A at a time
    dot,         // both operands run along k
    thin,        // a narrow A is read where it lies, against a few packed columns
    packed,      // the five loops
    triangular,  // trmm and trsm: diagonal blocks, and planned products between them
    vector,      // level 1 or 2
    factor,      // LU, Cholesky or QR; only in the log
    weights,     // a linear layer, on the tiles of its packed weights
    normwise,    // the five loops, over the terms of a product that multiplies less
    halves,      // a triangle is halved, as the product between its halves is normwise
};

enum class split : std::uint8_t {
    automatic,  // only in a `forcing`
    blocks,     // independent blocks of C
    shared_b,   // the five loops, with each packed B shared by the threads of one L3
    depth,      // k blocks in parallel, folded in order; a large C is cut into blocks too
};

/// How the direct and stream paths get at a row panel of A.
enum class a_access : std::uint8_t { automatic, in_place, copied_in_first_tile, copied };

/// Overrides for tests and benchmarks. One that the problem or the method does not allow is ignored.
struct forcing {
    path route = path::automatic;  // `packed` also insists on the first method
    split sharing = split::automatic;
    a_access a = a_access::automatic;
    std::int8_t copy_b = -1;           // 0 or 1 to force
    std::int8_t transpose = -1;        // 0 or 1 to force
    std::int8_t strassen_levels = -1;  // for a call that allows them
    bool all_threads = false;          // even where they do not pay
    bool no_dot = false;
    bool plain_kc = false;  // neither the method nor the cuts of k follow m and n
};

/// Everything besides the problem that a plan depends on.
struct resources {
    const config* tuning = nullptr;
    int threads = 1;    // at most
    int l3_groups = 1;  // how many last-level caches those threads are spread over
    forcing forced = {};
    accuracy wanted = accuracy::inherited;  // from the config
    index_t handoff_delay = 0;  // in nanoseconds, while those threads are farther apart than usual
};

struct plan {
    const method* by = nullptr;
    path route = path::scale;
    bool transpose = false;  // computes C' = B' A'; the fields below describe that problem
    a_access a = a_access::in_place;
    bool copy_b = false;
    bool descends = false;  // direct: the tiles run down the columns of C, MC rows at a time
    bool prefetch_a = false, prefetch_b = false, prefetch_c = false;
    bool unblocked = false;  // one call of the tiles for each k block, with no workspace
    bool stage_c = false;    // C passes through a buffer with unit row stride
    bool brief = false;      // over sooner than a sleeping thread wakes
    std::uint8_t strassen_levels = 0;
    split sharing = split::blocks;
    int threads = 1;
    int teams = 1;       // shared_b: groups of threads, each with its own B and its own part of C
    int teams_down = 1;  // how many of those lie one above the other

    blocksizes blocks = {};
    index_t k_run = 0;   // stream: columns of A read side by side; thin: rows of B packed at once
    index_t cycles = 0;  // the estimate for one thread
    index_t task_m = 0, task_n = 0, task_k = 0;  // the extents of one task
};

const char* name_of(path route) noexcept;
const char* name_of(split sharing) noexcept;

/// The plan holds for every problem with the same extents, strides, traits and `stores_sums()`, whatever its
/// addresses and scalars, though it may be fastest for operands that are aligned alike. For a batch it is
/// that of one item.
///
/// trmm and trsm are turned so that the triangle is on the right. There blocks.kc is the order of the largest
/// diagonal block, and task_m the rows of X in one task. The blocks and tasks of a normwise product are those
/// of its terms, and `halves` has those of the product between them.
plan make_plan(const problem& p, const resources& r) noexcept;

inline bool multiplies_less(const plan& how) noexcept {
    return how.route == path::normwise || how.route == path::halves;
}

/// Whether the plan packs or copies all of A as whole row panels, and so can take them prepacked instead.
inline bool takes_a_as_panels(const plan& how, index_t m) noexcept {
    if (how.route == path::packed) return true;
    return how.route == path::direct && !how.descends && how.a != a_access::in_place && how.task_m == m;
}

/// The same bits from one thread and the smallest blocks, for when only the static reserve is to be had.
plan shrunk(plan how) noexcept;

}  // namespace pentad::detail
