// Arm's dot product, for gemm and for packed weights.
#pragma once

#include "kernels/neon/bytes.hpp"

namespace pentad::kernels {
namespace {

/// sdot.
struct neon_quads : neon_bytes {
    static constexpr cpu_features needs = isa::needs | cpu_features::neon_dot;
    using element = int8;
    using a_packed = std::int8_t;
    using b_packed = std::int8_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    template <class Sums>
    PENTAD_INLINE static Sums multiply_add(words a, words b, Sums sums) {
        return Sums(vdotq_s32(int32x4_t(sums), int8x16_t(a), int8x16_t(b)));
    }

    /// `lane` is a constant once the tile is unrolled.
    PENTAD_INLINE static words multiply_add_lane(words a, words b, int lane, words sums) {
        if (lane == 0) asm("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sums) : "w"(a), "w"(b));
        if (lane == 1) asm("sdot %0.4s, %1.16b, %2.4b[1]" : "+w"(sums) : "w"(a), "w"(b));
        if (lane == 2) asm("sdot %0.4s, %1.16b, %2.4b[2]" : "+w"(sums) : "w"(a), "w"(b));
        if (lane == 3) asm("sdot %0.4s, %1.16b, %2.4b[3]" : "+w"(sums) : "w"(a), "w"(b));
        return sums;
    }
};

}  // namespace
}  // namespace pentad::kernels
