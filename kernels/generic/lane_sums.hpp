// The last step of a dot product: sums across the lanes of vectors.
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

/// The narrowest register of V's instruction set.
template <class V>
using segment_of = simd<typename V::isa, typename V::real, segment_lanes<typename V::real>>;

template <class Reg>
PENTAD_INLINE auto add_segments(Reg x) {
    if constexpr (constexpr int half = lanes_of<Reg> / 2; sizeof(Reg) > 16) {
        return add_segments(pick<0, half>(x, x) + pick<half, half>(x, x));
    } else {
        return x;
    }
}

/// Lane i of the result is the total of vector i, summed in the same order whichever of the four that is.
template <class V>
PENTAD_INLINE column<segment_of<V>, 4 / segment_of<V>::lanes> add_lanes(const column<V, 4>& x) {
    using reg = typename V::reg;
    const auto pairs = [](reg a, reg b) PENTAD_INLINE_LAMBDA { return zip<false>(a, b) + zip<true>(a, b); };
    if constexpr (segment_of<V>::lanes == 4) {
        return {{add_segments(pairs(pairs(x.v[0], x.v[2]), pairs(x.v[1], x.v[3])))}};
    } else {
        return {{add_segments(pairs(x.v[0], x.v[1])), add_segments(pairs(x.v[2], x.v[3]))}};
    }
}

}  // namespace
}  // namespace pentad::kernels
