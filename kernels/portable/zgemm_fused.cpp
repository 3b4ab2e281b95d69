#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cdouble> portable_zgemm_fused =
    make_compact_method<portable<16, 16, true>, cdouble>("portable_zgemm_fused");

}  // namespace pentad::kernels::methods
