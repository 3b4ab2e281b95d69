#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern const gemm_kernel<float> portable_sgemm;
extern constinit const gemm_kernel<bfloat16> portable_bf16gemm =
    make_widening_kernel<portable<>, portable_sgemm>("portable_bf16gemm");

}  // namespace pentad::kernels
