// A plan: how one problem is to be computed. It is a plain value that holds no address of an operand.
#pragma once

#include <cstdint>

#include "config/config.hpp"
#include "frame/plan/problem.hpp"
#include "frame/plan/thresholds.hpp"

namespace pentad::detail {

enum class path : std::uint8_t {
    automatic,   // only in a request
    scale,       // k or alpha is zero: C = beta C
    tiny,        // straight to the tiles, with no workspace
    direct,      // row panels of A sweep a B that stays in cache
    stream,      // as direct, a few columns of a large A at a time
    dot,         // both operands run along k
    packed,      // the five loops
    triangular,  // trmm and trsm: diagonal blocks, and planned products between them
};

enum class split : std::uint8_t {
    automatic,  // only in a request
    blocks,     // independent blocks of C
    shared_b,   // the five loops, with each packed B shared by the threads of one L3
    depth,      // k blocks in parallel, folded in order
};

/// How the direct and stream paths get at a row panel of A.
enum class a_access : std::uint8_t { automatic, in_place, copied_in_first_tile, copied };

/// Overrides for tests and benchmarks. One that the problem or the kernel does not allow is ignored.
struct forcing {
    path route = path::automatic;
    split sharing = split::automatic;
    a_access a = a_access::automatic;
    std::int8_t copy_b = -1;     // 0 or 1 to force
    std::int8_t transpose = -1;  // 0 or 1 to force
    bool all_threads = false;    // even where they do not pay
    bool no_dot = false;
    bool plain_kc = false;  // k is cut without regard to m and n
};

/// Everything besides the problem that a plan depends on.
struct resources {
    const config* tuning = nullptr;
    int threads = 1;    // at most
    int l3_groups = 1;  // how many last-level caches those threads are spread over
    forcing forced = {};
};

struct plan {
    path route = path::scale;
    bool transpose = false;  // computes C' = B' A'; the fields below describe that problem
    const char* kernel_name = "";
    int mr = 0, nr = 0;
    bool by_companion = false;  // the config's companion kernel does the work
    blocksizes blocks = {};
    index_t k_run = 0;  // stream: columns of A read side by side
    a_access a = a_access::in_place;
    bool copy_b = false;
    bool descends = false;  // direct: the tiles run down the columns of C, MC rows at a time
    bool prefetch_a = false, prefetch_b = false, prefetch_c = false;
    bool unblocked = false;  // one call of the tiles for each k block, with no workspace
    bool stage_c = false;    // C passes through a buffer with unit row stride

    index_t cycles = 0;  // the estimate for one thread
    int threads = 1;
    split sharing = split::blocks;
    index_t task_m = 0, task_n = 0, task_k = 0;  // the extents of one task
    bool brief = false;                          // over sooner than a sleeping thread wakes
    int teams = 1;                               // shared_b: groups of threads, each with its own B
};

const char* name_of(path route) noexcept;
const char* name_of(split sharing) noexcept;

/// The plan holds for every problem with the same extents, strides and traits, whatever its addresses and
/// scalars.
template <class T>
plan make_plan(const problem<T>& p, const resources& r) noexcept;

/// Here blocks.kc is the order of the largest diagonal block, and task_m the rows of X in one task.
template <class T>
plan make_plan(const triangular_problem<T>& p, const resources& r) noexcept;

/// Whether the plan packs or copies all of A as whole row panels, and so can take them prepacked instead.
inline bool takes_a_as_panels(const plan& how, index_t m) noexcept {
    if (how.route == path::packed) return true;
    return how.route == path::direct && !how.descends && how.a != a_access::in_place && how.task_m == m;
}

/// The same bits from one thread and the smallest blocks, for when only the static reserve is to be had.
plan shrunk(plan how) noexcept;

/// Whether `slots.tiny` can take the product as it is, and planning would cost more than it could gain.
template <class T>
[[gnu::always_inline]] inline bool is_tiny(const product<T>& p, const tuned_kernel<T>& tuned) noexcept {
    using namespace thresholds;
    const kernel_slots<T>* slots = tuned.kernel->slots;
    if (slots == nullptr || slots->tiny == nullptr || p.c.rs != 1 || p.k > tuned.blocks.kc) return false;
    const auto below = [](index_t size) { return static_cast<std::uint64_t>(size - 1); };
    const std::uint64_t extents = below(p.m) | below(p.n) | below(p.k);
    if (extents < tiny_extent) return true;
    if (extents >= unplanned_extent || p.m * p.n * p.k * parts<T> > unplanned_fmas * slots->lanes)
        return false;
    const bool along_k = p.n > p.m ? p.b.rs == 1 : p.a.cs == 1 || p.m == 1;
    const bool is_contiguous_row = p.m == 1 && p.b.cs == 1 && p.c.cs == 1;  // which `tiny` transposes itself
    const bool fills_vectors_transposed = !is_contiguous_row && p.m < slots->lanes && p.n > slots->lanes &&
                                          p.b.rs != 1 && p.n * p.k > repays_planning;
    return !(along_k && suits_dot(p.m, p.n, p.k, slots->lanes, parts<T>)) && !fills_vectors_transposed &&
           (p.a.rs == 1 || p.m == 1 || p.k <= tiny_copy_depth);
}

}  // namespace pentad::detail
