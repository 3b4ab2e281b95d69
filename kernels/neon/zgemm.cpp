#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cdouble> neon_zgemm = make_kernel<neon, cdouble>("neon_zgemm");

}  // namespace pentad::kernels
