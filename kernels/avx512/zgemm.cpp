#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cdouble> avx512_zgemm = make_kernel<avx512, cdouble>("avx512_zgemm");

}  // namespace pentad::kernels
