// The two ways in which a normwise tile takes four steps of k.
#pragma once

#include "kernels/generic/microkernel.hpp"

namespace pentad::kernels {
namespace {

inline constexpr int steps_in_group = 4;

/// As the ordinary microkernel does.
template <class Isa>
struct plain_steps {
    using isa = Isa;
    static constexpr int vectors = tile_vectors, cols = tile_cols<Isa, double>;
    static constexpr bool pairs = false;
    static constexpr int macs_in_eight = 8;  // for the price of eight FMAs

    template <class V>
    PENTAD_INLINE static void add(tile<V, vectors, cols>& sums, const typename V::real* a,
                                  const typename V::real* b) {
        constexpr index_t height = index_t{vectors} * V::lanes;
        if constexpr (Isa::fma_by_lane) {
            // GCC spills the sums in an unrolled loop of FMAs by lane.
#pragma GCC unroll 1
            for (index_t p = 0; p < steps_in_group; ++p) add_step(sums, a + p * height, b + p * cols);
        } else {
            PENTAD_UNROLL
            for (index_t p = 0; p < steps_in_group; ++p) add_step(sums, a + p * height, b + p * cols);
        }
    }
};

/// Winograd's inner product takes the first two steps in one FMA and two additions:
///
///     a0 b0 + a1 b1 = (a0 + b1) (a1 + b0) - a0 a1 - b0 b1
///
/// The packers sum the last two terms. The other two steps are plain, or the adders would be the limit. The
/// tile is small, to leave registers for both steps.
template <class Isa, int Vectors, int Cols>
struct winograd_steps {
    using isa = Isa;
    static constexpr int vectors = Vectors, cols = Cols;
    static constexpr bool pairs = true;
    static constexpr int macs_in_eight = 9;

    template <class V>
    PENTAD_INLINE static void add(tile<V, Vectors, Cols>& sums, const typename V::real* a,
                                  const typename V::real* b) {
        constexpr int height = Vectors * V::lanes;
        const auto a0 = column<V, Vectors>::load(a);
        const auto a1 = column<V, Vectors>::load(a + height);
        a0.keep(), a1.keep();
        PENTAD_UNROLL
        for (int j = 0; j < Cols; ++j) {
            const auto b0 = V::broadcast(b[j]);
            const auto b1 = V::broadcast(b[Cols + j]);
            PENTAD_UNROLL
            for (int i = 0; i < Vectors; ++i) {
                const auto left = a0.v[i] + b1;
                const auto right = a1.v[i] + b0;
                sums.col[j].v[i] = V::fma(left, right, sums.col[j].v[i]);
                V::keep(sums.col[j].v[i]), V::keep(left), V::keep(right);
            }
        }
        PENTAD_UNROLL
        for (int p = 2; p < steps_in_group; ++p) add_step(sums, a + p * height, b + p * Cols);
    }
};

}  // namespace
}  // namespace pentad::kernels
