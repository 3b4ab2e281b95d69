#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<double> neon_dgemm = make_kernel<neon, double>("neon_dgemm");

}  // namespace pentad::kernels
