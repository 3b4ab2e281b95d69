#include "kernels/generic/grouped/method.hpp"
#include "kernels/neon_dot/quads.hpp"

namespace pentad::kernels::methods {
namespace {

/// smmla. The packers still sum rows with the dot product.
struct multiply_matrices : neon_quads {
    static constexpr cpu_features needs = neon_quads::needs | cpu_features::neon_i8mm;

    /// The instruction writes its block row by row, so B comes first.
    PENTAD_INLINE static words multiply_blocks(words a, words b, words sums) {
        asm("smmla %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(b), "w"(a));
        return sums;
    }
};

}  // namespace

extern constinit const typed_method<std::int32_t> neon_i8mm_i8gemm =
    make_grouped_method<multiply_matrices>("neon_i8mm_i8gemm");

}  // namespace pentad::kernels::methods
