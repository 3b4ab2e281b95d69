// Blocksizes from the shape of a kernel and the sizes of the caches.
#pragma once

#include "config/config.hpp"

namespace pentad::detail {

/// What blocksizes need to know of a kernel.
struct tile_shape {
    index_t mr, nr;
    panel_format a, b;
};

template <class T>
tile_shape shape_of(const gemm_kernel<T>& kernel) noexcept {
    const kernel_slots<T> defaults;
    const kernel_slots<T>& slots = kernel.slots != nullptr ? *kernel.slots : defaults;
    return {kernel.mr, kernel.nr, slots.a_format, slots.b_format};
}

/// The positive sizes of `preferred`, and the others from `fallback`.
blocksizes overlay(const blocksizes& preferred, const blocksizes& fallback) noexcept;

/// Fills in the sizes of `given` that are not positive, and rounds all to what tuned_kernel promises. A cache
/// size of zero stands for a modest one. KC never depends on `caches`, because it decides the rounding.
blocksizes complete_blocksizes(const blocksizes& given, const tile_shape& tile,
                               const cache_sizes& caches) noexcept;

/// With a modest size in place of each that is unknown.
cache_sizes with_assumed_sizes(cache_sizes caches) noexcept;

}  // namespace pentad::detail
