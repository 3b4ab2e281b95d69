#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<cdouble> portable_zgemm =
    make_kernel<portable<>, cdouble>("portable_zgemm");

}  // namespace pentad::kernels
