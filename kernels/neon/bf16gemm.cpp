#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels {

extern const gemm_kernel<float> neon_sgemm;
extern constinit const gemm_kernel<bfloat16> neon_bf16gemm =
    make_widening_kernel<neon, neon_sgemm>("neon_bf16gemm");

}  // namespace pentad::kernels
