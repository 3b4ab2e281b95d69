#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<double> portable_dgemm =
    make_full_method<portable<>, double>("portable_dgemm");

}  // namespace pentad::kernels::methods
