#include "kernels/generic/kernel.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<cdouble> portable_zgemm =
    make_full_method<portable<>, cdouble>("portable_zgemm");

}  // namespace pentad::kernels::methods
