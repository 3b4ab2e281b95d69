#include "kernels/avx512/bytes.hpp"
#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"

namespace pentad::kernels::methods {

extern constinit const exact_weight_kernels avx512_exact_weights = make_exact_weight_kernels<avx512_bytes>();
extern constinit const weight_set avx512_weights =
    make_weight_set<by_pairs<avx512_bytes>>("avx512_weights", avx512_exact_weights);

}  // namespace pentad::kernels::methods
