#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

extern const typed_method<float> neon_sgemm;
extern constinit const typed_method<float> neon_bf16gemm =
    make_widening_method<neon, bfloat16, neon_sgemm>("neon_bf16gemm");

}  // namespace pentad::kernels::methods
