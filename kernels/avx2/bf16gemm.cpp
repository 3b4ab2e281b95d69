#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern const gemm_kernel<float> avx2_sgemm;
extern constinit const gemm_kernel<bfloat16> avx2_bf16gemm =
    make_widening_kernel<avx2, avx2_sgemm>("avx2_bf16gemm");

}  // namespace pentad::kernels
