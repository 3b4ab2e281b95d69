#include "kernels/avx2/isa.hpp"
#include "kernels/generic/grouped/method.hpp"

namespace pentad::kernels::methods {
namespace {

/// Bytes are widened to 16 bits, because vpmaddubsw saturates.
struct multiply_pairs {
    using isa = avx2;
    static constexpr cpu_features needs = isa::needs;
    using element = int8;
    using a_packed = std::uint16_t;
    using b_packed = std::int16_t;
    static constexpr int vectors = 2;
    static constexpr int cols = 4;

    template <class Words>
    PENTAD_INLINE static Words multiply_add(Words a, Words b, Words sums) {
        sums += __builtin_bit_cast(
            Words, _mm256_madd_epi16(__builtin_bit_cast(__m256i, a), __builtin_bit_cast(__m256i, b)));
        asm("" : "+x"(sums));  // or the compiler regroups the additions of unrolled steps, and spills
        return sums;
    }

    template <class Words>
    PENTAD_INLINE static Words add_halves(Words a, Words b) {
        return __builtin_bit_cast(
            Words, _mm256_add_epi16(__builtin_bit_cast(__m256i, a), __builtin_bit_cast(__m256i, b)));
    }
};

}  // namespace

extern constinit const typed_method<std::int32_t> avx2_i8gemm =
    make_grouped_method<multiply_pairs>("avx2_i8gemm");

}  // namespace pentad::kernels::methods
