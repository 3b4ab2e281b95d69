#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<float> portable_sgemm_fused =
    make_compact_kernel<portable<16, 16, true>, float>("portable_sgemm_fused");

}  // namespace pentad::kernels
