#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<float> neon_sgemm = make_kernel<neon, float>("neon_sgemm");

}  // namespace pentad::kernels
