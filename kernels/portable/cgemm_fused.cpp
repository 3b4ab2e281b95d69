#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cfloat> portable_cgemm_fused =
    make_compact_kernel<portable<16, 16, true>, cfloat>("portable_cgemm_fused");

}  // namespace pentad::kernels
