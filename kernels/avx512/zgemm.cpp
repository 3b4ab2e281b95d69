#include "kernels/avx512/isa.hpp"
#include "kernels/generic/kernel.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cdouble> avx512_zgemm = make_full_method<avx512, cdouble>("avx512_zgemm");

}  // namespace pentad::kernels::methods
