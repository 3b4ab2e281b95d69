// What the cost model knows of a product, whatever its element type.
#pragma once

#include "frame/plan/plan.hpp"
#include "frame/plan/range.hpp"
#include "frame/plan/thresholds.hpp"

namespace pentad::detail {

struct shape {
    /// One side of the product, as extent x k: A, or B transposed.
    struct factor {
        index_t extent;
        index_t stride, k_stride;
        index_t c_stride;  // along the same index
        bool mirrored, prepacked;

        bool contiguous() const { return (stride == 1 || extent == 1) && !mirrored; }
        bool runs_along_k() const { return k_stride == 1 && !mirrored && !prepacked; }
        bool contiguous_in_c() const { return c_stride == 1 || extent == 1; }
    };

    factor a, b;
    index_t k;
    index_t element_bytes, sum_bytes, parts;
    bool triangle, masks_diagonal, has_epilogue, has_c;

    index_t mr, nr, lanes, group;  // of the kernel
    bool has_direct, has_fold;
    blocksizes limits;
    const resources& r;

    index_t kc = 1;  // the longest k block, once k is cut

    const cache_sizes& caches() const { return r.tuning->caches; }
    const factor& wide() const { return b.extent > a.extent ? b : a; }
    const factor& thin() const { return b.extent > a.extent ? a : b; }
    bool widens() const { return element_bytes < sum_bytes; }

    index_t bytes(index_t rows, index_t cols) const {
        return thresholds::capped(rows) * thresholds::capped(cols) * element_bytes;
    }
    bool is_large(const factor& x) const { return !thresholds::stays_in(caches().l2, bytes(x.extent, k)); }
    bool aliases_in_l1(const factor& x) const {
        return thresholds::aliases_in_l1(x.k_stride * element_bytes);
    }
    bool leaves_l1(const factor& x) const {
        return kc > thresholds::columns_that_l1_holds(x.k_stride * element_bytes);
    }
    bool can_descend() const { return descends(a.extent, b.extent, k, mr) && !triangle && !a.prepacked; }
};

}  // namespace pentad::detail
