#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cfloat> avx2_cgemm = make_kernel<avx2, cfloat>("avx2_cgemm");

}  // namespace pentad::kernels
