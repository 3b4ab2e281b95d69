#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<double> avx512_dgemm = make_kernel<avx512, double>("avx512_dgemm");

}  // namespace pentad::kernels
