#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<float> portable_sgemm_fused =
    make_compact_method<portable<16, 16, true>, float>("portable_sgemm_fused");

}  // namespace pentad::kernels::methods
