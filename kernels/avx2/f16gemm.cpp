#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern const typed_method<float> avx2_sgemm;
extern constinit const typed_method<float> avx2_f16gemm =
    make_widening_method<avx2, float16, avx2_sgemm>("avx2_f16gemm");

}  // namespace pentad::kernels::methods
