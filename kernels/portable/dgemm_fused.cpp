#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<double> portable_dgemm_fused =
    make_compact_kernel<portable<16, 16, true>, double>("portable_dgemm_fused");

}  // namespace pentad::kernels
