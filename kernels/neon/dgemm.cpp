#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<double> neon_dgemm = make_full_method<neon, double>("neon_dgemm");

}  // namespace pentad::kernels::methods
