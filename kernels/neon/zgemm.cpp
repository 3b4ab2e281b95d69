#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cdouble> neon_zgemm = make_full_method<neon, cdouble>("neon_zgemm");

}  // namespace pentad::kernels::methods
