#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<float> avx512_sgemm = make_full_method<avx512, float>("avx512_sgemm");

}  // namespace pentad::kernels::methods
