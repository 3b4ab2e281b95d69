#include "kernels/amx/unit.hpp"
#include "kernels/generic/matrix_unit/method.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<std::int32_t> amx_i8gemm = make_unit_method<amx, int8>("amx_i8gemm");

}  // namespace pentad::kernels::methods
