#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern const gemm_kernel<float> portable_sgemm_fused;
extern constinit const gemm_kernel<bfloat16> portable_bf16gemm_fused =
    make_widening_kernel<portable<16, 16, true>, portable_sgemm_fused, true>("portable_bf16gemm_fused");

}  // namespace pentad::kernels
