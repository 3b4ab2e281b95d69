#include "kernels/avx2/bytes.hpp"
#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"

namespace pentad::kernels::methods {

extern constinit const exact_weight_kernels avx2_exact_weights = make_exact_weight_kernels<avx2_bytes>();
extern constinit const weight_set avx2_weights =
    make_weight_set<by_pairs<avx2_bytes>>("avx2_weights", avx2_exact_weights);

}  // namespace pentad::kernels::methods
