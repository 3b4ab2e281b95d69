#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<double> portable_dgemm_fused =
    make_compact_method<portable<16, 16, true>, double>("portable_dgemm_fused");

}  // namespace pentad::kernels::methods
