#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<float> avx512_sgemm = make_kernel<avx512, float>("avx512_sgemm");

}  // namespace pentad::kernels
