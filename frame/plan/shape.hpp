// What the planner's steps know of a product and of the method that is to compute it.
#pragma once

#include <bit>

#include "frame/plan/caches.hpp"
#include "frame/plan/plan.hpp"
#include "frame/plan/range.hpp"

namespace pentad::detail {

struct shape {
    /// One side of the product, as extent x k: A, or B transposed.
    struct factor {
        index_t extent;
        index_t stride, k_stride;
        index_t c_stride;  // along the same index
        index_t element_bytes;
        bool mirrored, prepacked;
        bool converts;  // its elements have another type than the sums
        bool starts_on_line;

        bool contiguous() const { return (stride == 1 || extent == 1) && !mirrored; }
        bool runs_along_k() const { return k_stride == 1 && !mirrored && !prepacked; }
        bool contiguous_in_c() const { return c_stride == 1 || extent == 1; }
        bool aliases_in_l1() const { return detail::aliases_in_l1(k_stride * element_bytes); }
        bool straddles_lines() const {
            return !prepacked && !(starts_on_line && k_stride * element_bytes % cache_line == 0);
        }
        index_t bytes(index_t rows, index_t depth) const {
            return capped(rows) * capped(depth) * element_bytes;
        }
    };

    factor a, b;
    index_t k;
    index_t sum_bytes, parts;
    bool triangle, masks_diagonal, has_epilogue, stores_sums;
    bool may_turn;  // the method takes either operand as its A

    index_t mr, nr, lanes;
    const tuned_method& tuned;
    const resources& r;
    const thresholds& t;
    index_t l2_room;

    index_t kc = 1;  // the longest k block, once k is cut

    const offered_tiles& offers() const { return tuned.offers; }
    const cache_sizes& caches() const { return r.tuning->caches; }
    index_t side_buffer_bytes() const { return share_of(caches().l2, t.side_buffer_share); }

    /// How the thin tiles would take the other operand, if they read this one.
    const thin_input& thin_input_against(const factor& x) const {
        return x.prepacked || x.runs_along_k() ? tuned.by->thin : tuned.by->thin_for_columns;
    }

    const factor& wide() const { return b.extent > a.extent ? b : a; }
    const factor& thin() const { return b.extent > a.extent ? a : b; }

    index_t c_bytes(index_t rows, index_t cols) const { return capped(rows) * capped(cols) * sum_bytes; }
    bool stays_in_l2(index_t bytes) const { return bytes <= l2_room; }
    bool is_large(const factor& x) const { return !stays_in_l2(x.bytes(x.extent, k)); }
    bool leaves_l1(const factor& x) const { return kc > columns_that_l1_holds(x.k_stride * x.element_bytes); }
    bool leaves_tlb(const factor& x) const {
        return kc * std::min(std::abs(x.k_stride) * x.element_bytes, page_bytes) >
               t.mapped_pages * page_bytes;
    }

    /// With a short k, packing costs little beside passing through C, which is fastest down whole columns.
    bool is_bound_by_c() const {
        return k <= t.short_k && !triangle && !stays_in_l2(c_bytes(a.extent, b.extent));
    }

    /// Whether the direct tiles should run down the columns of C.
    bool can_descend() const {
        const index_t longest_k = (b.extent <= t.descending_few_cols ? 2 : 1) * t.descending_max_k;
        return a.extent >= 3 * mr && k <= longest_k && !masks_diagonal && !a.prepacked;
    }
};

inline shape shape_of(const problem& p, const tuned_method& tuned, const resources& r) {
    const bool stores_sums = p.stores_sums();
    const auto factor = [&](const operand& x, index_t extent, index_t stride, index_t k_stride,
                            index_t c_stride) -> shape::factor {
        return {extent,
                stride,
                k_stride,
                stores_sums ? c_stride : 1,
                x.type.bytes,
                x.stored != part::whole,
                x.packed != nullptr,
                x.type != p.sum,
                std::bit_cast<std::uintptr_t>(x.data) % cache_line == 0};
    };
    const bool triangle = p.c.stored != part::whole;
    return {.a = factor(p.a, p.m(), p.a.rs, p.a.cs, p.c.rs),
            .b = factor(p.b, p.n(), p.b.cs, p.b.rs, p.c.cs),
            .k = p.k(),
            .sum_bytes = p.sum.bytes,
            .parts = p.sum.parts,
            .triangle = triangle,
            .masks_diagonal = triangle && !is_among(p.op, rank_updates),
            .has_epilogue = p.after != nullptr || !stores_sums,
            .stores_sums = stores_sums,
            .may_turn = p.a.type == p.b.type,
            .mr = tuned.by->mr,
            .nr = tuned.by->nr,
            .lanes = tuned.by->lanes,
            .tuned = tuned,
            .r = r,
            .t = r.tuning->planner,
            .l2_room = room_in(*r.tuning, r.tuning->caches.l2)};
}

}  // namespace pentad::detail
