#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<double> avx2_dgemm = make_kernel<avx2, double>("avx2_dgemm");

}  // namespace pentad::kernels
