#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern const gemm_kernel<float> avx512_sgemm;
extern constinit const gemm_kernel<bfloat16> avx512_bf16gemm =
    make_widening_kernel<avx512, avx512_sgemm>("avx512_bf16gemm");

}  // namespace pentad::kernels
