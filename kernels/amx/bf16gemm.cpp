#include "kernels/amx/unit.hpp"
#include "kernels/generic/matrix_unit/method.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<float> amx_bf16gemm = make_unit_method<amx, bfloat16>("amx_bf16gemm");

}  // namespace pentad::kernels::methods
