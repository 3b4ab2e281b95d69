#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cfloat> avx512_cgemm = make_full_method<avx512, cfloat>("avx512_cgemm");

}  // namespace pentad::kernels::methods
