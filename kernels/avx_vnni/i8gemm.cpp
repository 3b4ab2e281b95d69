#include "kernels/avx_vnni/quads.hpp"
#include "kernels/generic/grouped/method.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<std::int32_t> avx_vnni_i8gemm =
    make_grouped_method<avx_quads>("avx_vnni_i8gemm");

}  // namespace pentad::kernels::methods
