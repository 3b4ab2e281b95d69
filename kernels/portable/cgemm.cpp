#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cfloat> portable_cgemm =
    make_full_method<portable<>, cfloat>("portable_cgemm");

}  // namespace pentad::kernels::methods
