// Which calls take a config's second method, whose vectors are narrower.
//
// Some cores multiply their widest vectors at full speed, but load and store them slowly, above all across
// cache lines. The bits may not follow an address or a leading dimension, so an extent that is no multiple of
// a vector stands for columns that straddle lines.
#pragma once

#include <algorithm>

#include "frame/plan/caches.hpp"

namespace pentad::detail {

/// Only the extents and strides of `p` are read. Its C has a unit row stride.
template <class T>
[[gnu::always_inline]] inline bool suits_narrow_vectors(const product<T>& p, element_type sum,
                                                        const thresholds& t) {
    const index_t lanes = cache_line / sum.bytes;  // of the wide vectors
    const index_t wide = std::max(p.m, p.n);
    if (wide < lanes) return false;
    const index_t thin = std::min(p.m, p.n);
    const auto straddles = [&](index_t extent) { return extent > lanes && (extent & (lanes - 1)) != 0; };
    const bool is_bound_by_stores = sum.parts == 1 && p.k <= t.store_bound_max_k;
    if (thin == 1) return is_bound_by_stores && wide > 2 * t.tiny_extent && straddles(wide);

    // Any other A is copied in more pieces, which only many columns repay.
    if (p.a.rs == 1 || p.k == 1 || p.n >= 2 * lanes) {
        // A tile of one vector has a load for each FMA.
        const bool is_one_vector =
            2 * p.m <= 3 * lanes && (p.m >= lanes || (2 * p.m >= lanes && p.n > 2 * lanes));
        if (is_one_vector && p.k <= t.one_vector_max_k) return true;
        if (is_bound_by_stores) return straddles(p.m);
    }
    if (p.k == 1 || thin + sum.parts - 1 > t.load_bound_max_cols) return false;
    if (p.n > p.m) return p.b.rs == 1 && straddles(p.k);
    return p.a.cs == 1 ? p.k > 4 * lanes && straddles(p.k) : straddles(p.m);
}

template <class T>
[[gnu::always_inline]] inline const tuned_method& method_for(const product<T>& p, const method_list& list,
                                                             element_type sum, const thresholds& t) {
    return list.second_is_narrow && suits_narrow_vectors(p, sum, t) ? list.entries[1] : list.first();
}

/// The triangular tiles for a call with so many right-hand sides in all. Fewer than a vector holds are
/// padded.
template <class T>
const typed_sum_kernels<T>& triangle_tiles_for(index_t sides, const config& tuning) {
    const method_list& list = tuning.kinds[type_of<T>.id];
    if (!list.second_is_narrow || sides >= list.first().by->lanes) return tuning.sums_of<T>();
    return static_cast<const typed_sum_kernels<T>&>(*list.entries[1].by->sums);
}

}  // namespace pentad::detail
