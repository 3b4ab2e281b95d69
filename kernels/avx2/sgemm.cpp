#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<float> avx2_sgemm = make_kernel<avx2, float>("avx2_sgemm");

}  // namespace pentad::kernels
