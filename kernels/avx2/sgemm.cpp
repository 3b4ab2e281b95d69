#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<float> avx2_sgemm = make_full_method<avx2, float>("avx2_sgemm");

}  // namespace pentad::kernels::methods
