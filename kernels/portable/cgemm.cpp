#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cfloat> portable_cgemm = make_kernel<portable<>, cfloat>("portable_cgemm");

}  // namespace pentad::kernels
