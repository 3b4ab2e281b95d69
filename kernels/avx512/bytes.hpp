// AVX-512's operations on bytes, for packed weights. Some have a full mask, because GCC 12 warns about the
// undefined vector inside the plain form.
#pragma once

#include <array>

#include "kernels/avx512/isa.hpp"

namespace pentad::kernels {
namespace {

struct avx512_bytes {
    using isa = avx512;
    static constexpr cpu_features needs = isa::needs;
    using words = vec<std::uint32_t, 16>;
    using integers = vec<std::int32_t, 16>;
    using pairs = vec<std::int16_t, 32>;

    PENTAD_INLINE static integers widen(const std::uint8_t* from) {
        return integers(_mm512_maskz_cvtepu8_epi32(0xffff, read_as<__m128i>(from)));
    }
    PENTAD_INLINE static words look_up(const std::array<std::uint8_t, 16>& table, words x) {
        return words(
            _mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(0xffff, read_as<__m128i>(&table)), __m512i(x)));
    }

    /// Emits nothing. Without it the compiler regroups a chain of additions, and spills.
    template <class Reg>
    PENTAD_INLINE static void pin(Reg& x) {
        asm("" : "+v"(x));
    }

    PENTAD_INLINE static pairs multiply_pairs(words codes, words x) {
        return pairs(_mm512_maddubs_epi16(__m512i(codes), __m512i(x)));
    }
    PENTAD_INLINE static integers add_pairs(pairs x) {
        return integers(_mm512_madd_epi16(__m512i(x), _mm512_set1_epi16(1)));
    }
    PENTAD_INLINE static words magnitudes(words x) { return words(_mm512_abs_epi8(__m512i(x))); }
    PENTAD_INLINE static words with_signs(words x, words of) {
        return words(
            _mm512_mask_sub_epi8(__m512i(x), _mm512_movepi8_mask(__m512i(of)), __m512i{}, __m512i(x)));
    }
};

}  // namespace
}  // namespace pentad::kernels
