#include "kernels/avx512_vnni/quads.hpp"
#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"

namespace pentad::kernels::methods {

extern const exact_weight_kernels avx512_exact_weights;
extern constinit const weight_set avx512_vnni_weights =
    make_weight_set<by_quads<avx512_quads>>("avx512_vnni_weights", avx512_exact_weights);

}  // namespace pentad::kernels::methods
