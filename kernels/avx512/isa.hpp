// AVX-512 F, CD, DQ, BW and VL.
#pragma once

#include "kernels/avx2/isa.hpp"

namespace pentad::kernels {
namespace {

template <class R>
struct zmm_ops : xsimd_ops<R, xsimd::avx512f> {
    using reg = vec<R, 64 / sizeof(R)>;

    /// Hides where the vector came from. Otherwise GCC loads it again for each use, and Intel's cores load
    /// little more than one such vector in a cycle.
    PENTAD_INLINE static reg load(const R* from) {
        reg x = xsimd_ops<R, xsimd::avx512f>::load(from);
        asm("" : "+v"(x));
        return x;
    }

    // In xsimd 8.1, fma on AVX-512 is a multiply and an add.
    PENTAD_INLINE static reg fma(reg a, reg b, reg c) {
        if constexpr (sizeof(R) == 4) {
            return _mm512_fmadd_ps(a, b, c);
        } else {
            return _mm512_fmadd_pd(a, b, c);
        }
    }

    /// x / d, from the reciprocal of d: a first quotient, corrected by its exact remainder. That takes a
    /// fifth of the time of a division, and rounds alike in all but the rarest cases. A first quotient that
    /// is zero or not finite is final.
    PENTAD_INLINE static reg quotient(reg x, reg d, reg reciprocal) {
        constexpr int quietly = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
        constexpr int zero_or_not_finite = 0x9f;
        const reg first = x * reciprocal;
        if constexpr (sizeof(R) == 4) {
            return _mm512_mask3_fmadd_ps(_mm512_fnmadd_round_ps(first, d, x, quietly), reciprocal, first,
                                         _knot_mask16(_mm512_fpclass_ps_mask(first, zero_or_not_finite)));
        } else {
            return _mm512_mask3_fmadd_pd(_mm512_fnmadd_round_pd(first, d, x, quietly), reciprocal, first,
                                         _knot_mask8(_mm512_fpclass_pd_mask(first, zero_or_not_finite)));
        }
    }

    // The masked form, because GCC 12 warns about the undefined vector inside the plain one.
    PENTAD_INLINE static reg widen(const bfloat16* from) {
        const __m512i words = _mm512_maskz_cvtepu16_epi32(0xffff, read_as<__m256i>(from));
        return __builtin_bit_cast(reg, __builtin_bit_cast(vec<std::uint32_t, 16>, words) << 16U);
    }
    PENTAD_INLINE static reg widen(const float16* from) {
        return _mm512_maskz_cvtph_ps(0xffff, read_as<__m256i>(from));
    }
};

struct avx512 : avx2 {
    static constexpr cpu_features needs = avx2::needs | cpu_features::avx512;
    static constexpr int bytes = 64;
    static constexpr int registers = 32;

    template <class R, int Width>
    using ops = std::conditional_t<Width * sizeof(R) == 64, zmm_ops<R>, avx2::ops<R, Width>>;
};

}  // namespace
}  // namespace pentad::kernels
