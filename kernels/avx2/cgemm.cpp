#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cfloat> avx2_cgemm = make_full_method<avx2, cfloat>("avx2_cgemm");

}  // namespace pentad::kernels::methods
