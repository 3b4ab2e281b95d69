#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cfloat> neon_cgemm = make_full_method<neon, cfloat>("neon_cgemm");

}  // namespace pentad::kernels::methods
