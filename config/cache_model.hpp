// Blocksizes from the shape of a method's tile and the sizes of the caches.
#pragma once

#include "config/config.hpp"

namespace pentad::detail {

/// The positive sizes of `preferred`, and the others from `fallback`.
blocksizes overlay(const blocksizes& preferred, const blocksizes& fallback) noexcept;

/// Fills in the sizes of `given` that are not positive, and rounds all to what tuned_method promises. A cache
/// size of zero stands for a modest one. KC never depends on `caches`, because it decides the rounding.
blocksizes complete_blocksizes(const blocksizes& given, const method& tile, const cache_sizes& caches,
                               index_t a_share = usual_a_share) noexcept;

/// With a modest size in place of each that is unknown.
cache_sizes with_assumed_sizes(cache_sizes caches) noexcept;

}  // namespace pentad::detail
