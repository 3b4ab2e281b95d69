#include "kernels/generic/grouped/method.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {
namespace {

/// bfmmla flushes subnormals to zero, rounds to odd and raises no flags.
struct multiply_matrices {
    using isa = neon;
    static constexpr cpu_features needs = isa::needs | cpu_features::neon_bf16;
    using element = bfloat16;
    using a_packed = std::uint16_t;
    using b_packed = std::uint16_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    /// The instruction writes its block row by row, so B comes first.
    template <class Words>
    PENTAD_INLINE static Words multiply_blocks(Words a, Words b, Words sums) {
        asm("bfmmla %0.4s, %1.8h, %2.8h" : "+w"(sums) : "w"(b), "w"(a));
        return sums;
    }
};

}  // namespace

extern constinit const typed_method<float> neon_bf16_bf16gemm =
    make_grouped_method<multiply_matrices>("neon_bf16_bf16gemm");

}  // namespace pentad::kernels::methods
