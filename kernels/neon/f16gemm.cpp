#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

extern const typed_method<float> neon_sgemm;
extern constinit const typed_method<float> neon_f16gemm =
    make_widening_method<neon, float16, neon_sgemm>("neon_f16gemm");

}  // namespace pentad::kernels::methods
