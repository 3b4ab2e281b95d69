#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cfloat> avx512_cgemm = make_kernel<avx512, cfloat>("avx512_cgemm");

}  // namespace pentad::kernels
