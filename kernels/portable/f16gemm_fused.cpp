#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern const typed_method<float> portable_sgemm_fused;
extern constinit const typed_method<float> portable_f16gemm_fused =
    make_widening_method<portable<16, 16, true>, float16, portable_sgemm_fused, true>(
        "portable_f16gemm_fused");

}  // namespace pentad::kernels::methods
