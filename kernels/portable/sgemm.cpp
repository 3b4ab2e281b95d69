#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {

extern constinit const gemm_kernel<float> portable_sgemm = make_kernel<portable<>, float>("portable_sgemm");

}  // namespace pentad::kernels
