#include "kernels/generic/grouped/method.hpp"
#include "kernels/neon_dot/quads.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<std::int32_t> neon_dot_i8gemm =
    make_grouped_method<neon_quads>("neon_dot_i8gemm");

}  // namespace pentad::kernels::methods
