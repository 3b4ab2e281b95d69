// AVX2 with FMA and F16C.
#pragma once

#include <immintrin.h>

#include "kernels/generic/xsimd_ops.hpp"

namespace pentad::kernels {
namespace {

template <class R, int Width>
using avx2_arch = std::conditional_t<Width * sizeof(R) == 32, xsimd::fma3<xsimd::avx2>, xsimd::sse4_2>;

struct avx2 {
    static constexpr cpu_features needs = cpu_features::avx2 | cpu_features::fma;
    static constexpr int bytes = 32;
    static constexpr int registers = 16;
    static constexpr bool fused = true;
    static constexpr bool fma_by_lane = false;

    /// Emits nothing. Without it GCC lets an FMA overwrite its dying factor, so that the sums wander through
    /// the registers, and it spills them or loads the factor again.
    template <class Reg>
    PENTAD_INLINE static void keep_in_register(Reg x) {
        asm volatile("" : : "v"(x));
    }

    /// Two segments side by side. This form takes `high` straight from memory, and so needs no shuffle unit.
    template <class Segment>
    PENTAD_INLINE static auto join(Segment low, Segment high) {
        using both = decltype(pick<0, 2 * lanes_of<Segment>>(low, high));
        return __builtin_bit_cast(
            both, _mm256_insertf128_ps(_mm256_castps128_ps256(__builtin_bit_cast(__m128, low)),
                                       __builtin_bit_cast(__m128, high), 1));
    }

    template <class R, int Width>
    struct ops : xsimd_ops<R, avx2_arch<R, Width>> {
        using reg = vec<R, Width>;

        // xsimd 8.1 has no fused form for 128 bits.
        PENTAD_INLINE static reg fma(reg a, reg b, reg c) {
            if constexpr (sizeof(reg) == 32) {
                return xsimd_ops<R, avx2_arch<R, Width>>::fma(a, b, c);
            } else if constexpr (sizeof(R) == 4) {
                return _mm_fmadd_ps(a, b, c);
            } else {
                return _mm_fmadd_pd(a, b, c);
            }
        }

        PENTAD_INLINE static reg widen(const float16* from) {
            if constexpr (Width == 8) {
                return _mm256_cvtph_ps(read_as<__m128i>(from));
            } else {
                return _mm_cvtph_ps(_mm_loadu_si64(from));
            }
        }

        PENTAD_INLINE static reg widen(const bfloat16* from) {
            if constexpr (Width == 8) {
                return _mm256_castsi256_ps(
                    _mm256_slli_epi32(_mm256_cvtepu16_epi32(read_as<__m128i>(from)), 16));
            } else {
                return _mm_castsi128_ps(_mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadu_si64(from)));
            }
        }
    };
};

}  // namespace
}  // namespace pentad::kernels
