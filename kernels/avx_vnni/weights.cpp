#include "kernels/avx_vnni/quads.hpp"
#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"

namespace pentad::kernels::methods {

extern const exact_weight_kernels avx2_exact_weights;
extern constinit const weight_set avx_vnni_weights =
    make_weight_set<by_quads<avx_quads>>("avx_vnni_weights", avx2_exact_weights);

}  // namespace pentad::kernels::methods
