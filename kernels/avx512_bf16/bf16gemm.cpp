#include "kernels/avx512/isa.hpp"
#include "kernels/generic/grouped/method.hpp"

namespace pentad::kernels::methods {
namespace {

/// vdpbf16ps flushes subnormals to zero, always rounds to nearest and raises no flags.
struct multiply_pairs {
    using isa = avx512;
    static constexpr cpu_features needs = isa::needs | cpu_features::avx512_bf16;
    using element = bfloat16;
    using a_packed = std::uint16_t;
    using b_packed = std::uint16_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    template <class Words>
    PENTAD_INLINE static Words multiply_add(Words a, Words b, Words sums) {
        return _mm512_dpbf16_ps(sums, __builtin_bit_cast(__m512bh, a), __builtin_bit_cast(__m512bh, b));
    }
};

}  // namespace

extern constinit const typed_method<float> avx512_bf16_bf16gemm =
    make_grouped_method<multiply_pairs>("avx512_bf16_bf16gemm");

}  // namespace pentad::kernels::methods
