#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<double> portable_dgemm = make_kernel<portable<>, double>("portable_dgemm");

}  // namespace pentad::kernels
