// The last step of a dot product: sums across the lanes of vectors.
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

/// The narrowest register of V's instruction set.
template <class V>
using segment_of = simd<typename V::isa, typename V::real, segment_lanes<typename V::real>>;

/// 0, 1, 2 and so on.
template <class V>
PENTAD_INLINE typename V::reg lane_numbers() {
    return []<int... I>(std::integer_sequence<int, I...>) PENTAD_INLINE_LAMBDA {
        return typename V::reg{static_cast<typename V::real>(I)...};
    }(std::make_integer_sequence<int, V::lanes>{});
}

struct adding {
    template <class Reg>
    PENTAD_INLINE Reg operator()(Reg a, Reg b) const {
        return a + b;
    }
};

/// Combines the halves of x until the narrowest register is left.
template <class Reg, class Combine = adding>
PENTAD_INLINE auto combine_segments(Reg x, Combine combine = {}) {
    if constexpr (constexpr int half = lanes_of<Reg> / 2; sizeof(Reg) > 16) {
        return combine_segments(combine(pick<0, half>(x, x), pick<half, half>(x, x)), combine);
    } else {
        return x;
    }
}

template <class Reg>
PENTAD_INLINE Reg add_pairs_of(Reg a, Reg b) {
    return zip<false>(a, b) + zip<true>(a, b);
}

/// Lane i of the result is the total of vector i, summed in the same order whichever of the four that is.
template <class Reg>
PENTAD_INLINE auto add_four_vectors(Reg a, Reg b, Reg c, Reg d) {
    return combine_segments(add_pairs_of(add_pairs_of(a, c), add_pairs_of(b, d)));
}

/// The same for lanes of any size.
template <class V>
PENTAD_INLINE column<segment_of<V>, 4 / segment_of<V>::lanes> add_lanes(const column<V, 4>& x) {
    if constexpr (segment_of<V>::lanes == 4) {
        return {{add_four_vectors(x.v[0], x.v[1], x.v[2], x.v[3])}};
    } else {
        return {
            {combine_segments(add_pairs_of(x.v[0], x.v[1])), combine_segments(add_pairs_of(x.v[2], x.v[3]))}};
    }
}

}  // namespace
}  // namespace pentad::kernels
