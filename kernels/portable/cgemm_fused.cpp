#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cfloat> portable_cgemm_fused =
    make_compact_method<portable<16, 16, true>, cfloat>("portable_cgemm_fused");

}  // namespace pentad::kernels::methods
