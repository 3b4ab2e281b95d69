#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern const typed_method<float> avx512_sgemm;
extern constinit const typed_method<float> avx512_f16gemm =
    make_widening_method<avx512, float16, avx512_sgemm>("avx512_f16gemm");

}  // namespace pentad::kernels::methods
