#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<double> avx512_dgemm = make_full_method<avx512, double>("avx512_dgemm");

}  // namespace pentad::kernels::methods
