// AVX2's operations on bytes, for packed weights.
#pragma once

#include <array>

#include "kernels/avx2/isa.hpp"

namespace pentad::kernels {
namespace {

struct avx2_bytes {
    using isa = avx2;
    static constexpr cpu_features needs = isa::needs;
    using words = vec<std::uint32_t, 8>;
    using integers = vec<std::int32_t, 8>;
    using pairs = vec<std::int16_t, 16>;

    PENTAD_INLINE static integers widen(const std::uint8_t* from) {
        return integers(_mm256_cvtepu8_epi32(_mm_loadu_si64(from)));
    }
    PENTAD_INLINE static words look_up(const std::array<std::uint8_t, 16>& table, words x) {
        return words(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(read_as<__m128i>(&table)), __m256i(x)));
    }

    /// Emits nothing. Without it the compiler regroups a chain of additions, and spills.
    template <class Reg>
    PENTAD_INLINE static void pin(Reg& x) {
        asm("" : "+v"(x));
    }

    PENTAD_INLINE static pairs multiply_pairs(words codes, words x) {
        return pairs(_mm256_maddubs_epi16(__m256i(codes), __m256i(x)));
    }
    PENTAD_INLINE static integers add_pairs(pairs x) {
        return integers(_mm256_madd_epi16(__m256i(x), _mm256_set1_epi16(1)));
    }
    PENTAD_INLINE static words magnitudes(words x) { return words(_mm256_abs_epi8(__m256i(x))); }
    PENTAD_INLINE static words with_signs(words x, words of) {
        return words(_mm256_sign_epi8(__m256i(x), __m256i(of)));
    }
};

}  // namespace
}  // namespace pentad::kernels
