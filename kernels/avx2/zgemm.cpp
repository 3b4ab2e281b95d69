#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cdouble> avx2_zgemm = make_kernel<avx2, cdouble>("avx2_zgemm");

}  // namespace pentad::kernels
