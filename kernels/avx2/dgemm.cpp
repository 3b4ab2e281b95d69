#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<double> avx2_dgemm = make_full_method<avx2, double>("avx2_dgemm");

}  // namespace pentad::kernels::methods
