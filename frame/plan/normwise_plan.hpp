// Plans the products that multiply less, for calls that allow a normwise error.
//
// With L levels of Strassen's algorithm, a product is cut into 2^L parts each way, and is the sum of 7^L
// terms, or of three times as many real ones if it is complex. Laid end to end along k, the terms are one
// real product with the height and width of a part. That is what the five loops run and the threads share, so
// the terms need no barrier between them, and an element of C receives them in one order. The price is that
// each term reads and writes its blocks of C.
#pragma once

#include <optional>

#include "frame/plan/plan.hpp"

namespace pentad::detail {

/// A larger C is computed in sections, so that the scales of its rows and columns take bounded memory.
inline constexpr index_t largest_section = 16384;

/// Such a product's bits follow m and n, so it is not for work that the threads cut as they like.
inline bool might_suit_normwise(const problem& p, const resources& r) {
    const config& tuning = *r.tuning;
    return (r.wanted == accuracy::inherited ? tuning.allows_normwise : r.wanted == accuracy::normwise) &&
           std::min({p.m(), p.n(), p.k()}) >= tuning.planner.normwise_min_extent && !tuning.portable_bits &&
           !r.forced.plain_kc && r.forced.route == path::automatic;
}

/// How a product, turned the way its plan says, is cut into terms.
struct term_cuts {
    index_t parts;  // along each of m, n and k
    index_t terms;
    index_t section_m, section_n;
    index_t part_m, part_n;  // whole tiles, so the last part of a section is the smaller
    index_t kc;              // a stretch of k is `parts` times this, and has a k block for each term
    index_t stretches;

    /// KC is at most `longest_kc`, and is that if it came from here.
    term_cuts(const problem& turned, const method& by, int levels, index_t longest_kc) noexcept;

    /// The real product of all the terms of one section. It has no data.
    problem as_product(const problem& turned, const method& by) const noexcept;
};

/// A plan if the product gains from one, or if halving its triangle leaves a product that does. That follows
/// its shape and its transposition alone.
std::optional<plan> plan_normwise(const problem& p, const resources& r) noexcept;

}  // namespace pentad::detail
