// Many lanes brought down to one value.
#pragma once

#include "kernels/generic/vectors/runs.hpp"

namespace pentad::kernels {
namespace {

/// Where a step of a reduction is to read.
template <class V, int Count>
struct place {
    index_t at;

    template <class Source>
    PENTAD_INLINE typename V::reg operator()(Source x) const {
        return load_padded<V, Count>(x, at);
    }
};

/// Passes over a NaN in b.
struct greater {
    auto operator()(auto a, auto b) const { return b > a ? b : a; }
};

/// Combines the lanes of the narrowest register.
template <class Reg, class Combine>
PENTAD_INLINE auto across_lanes(Reg x, Combine combine) {
    if constexpr (lanes_of<Reg> == 4) x = combine(x, pick<0, 4, 2>(x, x));
    return combine(x, pick<0, lanes_of<Reg>, 1>(x, x))[0];
}

/// Keeps `Chains` sets of `Count` registers, which start at zero, and calls step(set, place) for each vector
/// of n elements. Returns the sets combined, in the narrowest registers.
template <class Isa, class T, int Chains, int Count, class Step, class Combine = adding>
auto reduce(index_t n, const Step& step, Combine combine = {}) {
    using V = widest<Isa, T>;
    auto chains = tile<V, Count, Chains>::zero();
    for_each_run<Isa, T, Chains>(n, [&]<class N, int MV>(run<N, MV>, index_t at) {
        PENTAD_UNROLL
        for (int i = 0; i < MV; ++i) step(chains.col[i], place<V, N::lanes>{at + i * V::lanes});
    });
    column<segment_of<V>, Count> result;
    PENTAD_UNROLL
    for (int k = 0; k < Count; ++k) {
        // A tree: each pair goes to the place of its first member.
        PENTAD_UNROLL
        for (int i = Chains - 1; i > 0; --i) {
            auto& parent = chains.col[i & (i - 1)].v[k];
            parent = combine(parent, chains.col[i].v[k]);
        }
        result.v[k] = combine_segments(chains.col[0].v[k], combine);
    }
    return result;
}

/// One step of dot products with x. A complex one has the chains (a.re x.re, a.im x.im) and (a.re x.im,
/// a.im x.re).
template <class T, class V, int Count>
PENTAD_INLINE void add_to_dot(column<V, Count>& chains, int which, typename V::reg a, typename V::reg x) {
    auto* const own = chains.v + which * parts<T>;
    own[0] = V::fma(a, x, own[0]);
    if constexpr (is_complex<T>) own[1] = V::fma(a, V::swap_parts(x), own[1]), V::keep(a);
}

/// The dot products that those chains come to, as a column of elements.
template <class T, class Segment, int Count>
auto dot_totals(column<Segment, Count> chains, bool conjugates_a) {
    if constexpr (is_complex<T>) {
        const auto flipped = Segment::alternate(1, -1);
        PENTAD_UNROLL
        for (int i = 0; i < Count; i += 2) {
            chains.v[i] = conjugates_a ? chains.v[i] : chains.v[i] * flipped;
            chains.v[i + 1] = conjugates_a ? chains.v[i + 1] * flipped : chains.v[i + 1];
        }
    }
    constexpr int lanes = Count < Segment::lanes ? Count : Segment::lanes;
    tile<simd<typename Segment::isa, real_t<T>, lanes>, Count / lanes, 1> totals;
    PENTAD_UNROLL
    for (int i = 0; i < Count / lanes; ++i) {
        const auto chain = [&](int k) { return chains.v[(i * lanes + k) % Count]; };
        totals.col[0].v[i] = add_lanes<Segment>({{chain(0), chain(1), chain(2), chain(3)}}).v[0];
    }
    return totals;
}

}  // namespace
}  // namespace pentad::kernels
