#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"
#include "kernels/neon/bytes.hpp"

namespace pentad::kernels::methods {

extern constinit const exact_weight_kernels neon_exact_weights = make_exact_weight_kernels<neon_bytes>();
extern constinit const weight_set neon_weights =
    make_weight_set<by_quads<neon_bytes>>("neon_weights", neon_exact_weights);

}  // namespace pentad::kernels::methods
