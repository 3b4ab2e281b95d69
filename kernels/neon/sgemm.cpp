#include "kernels/generic/kernel.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<float> neon_sgemm = make_full_method<neon, float>("neon_sgemm");

}  // namespace pentad::kernels::methods
