#include "kernels/avx2/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cdouble> avx2_zgemm = make_full_method<avx2, cdouble>("avx2_zgemm");

}  // namespace pentad::kernels::methods
