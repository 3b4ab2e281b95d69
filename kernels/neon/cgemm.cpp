#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cfloat> neon_cgemm = make_kernel<neon, cfloat>("neon_cgemm");

}  // namespace pentad::kernels
