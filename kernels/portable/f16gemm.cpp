#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern const typed_method<float> portable_sgemm;
extern constinit const typed_method<float> portable_f16gemm =
    make_widening_method<portable<>, float16, portable_sgemm>("portable_f16gemm");

}  // namespace pentad::kernels::methods
