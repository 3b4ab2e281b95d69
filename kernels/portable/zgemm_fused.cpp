#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cdouble> portable_zgemm_fused =
    make_compact_kernel<portable<16, 16, true>, cdouble>("portable_zgemm_fused");

}  // namespace pentad::kernels
