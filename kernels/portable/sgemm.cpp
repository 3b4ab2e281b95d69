#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<float> portable_sgemm =
    make_full_method<portable<>, float>("portable_sgemm");

}  // namespace pentad::kernels::methods
