#include "kernels/avx512_vnni/quads.hpp"
#include "kernels/generic/grouped/method.hpp"

namespace pentad::kernels::methods {

extern constinit const typed_method<std::int32_t> avx512_vnni_i8gemm =
    make_grouped_method<avx512_quads>("avx512_vnni_i8gemm");

}  // namespace pentad::kernels::methods
