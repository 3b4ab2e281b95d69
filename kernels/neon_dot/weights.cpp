#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"
#include "kernels/neon_dot/quads.hpp"

namespace pentad::kernels::methods {

extern const exact_weight_kernels neon_exact_weights;
extern constinit const weight_set neon_dot_weights =
    make_weight_set<by_quads<neon_quads>>("neon_dot_weights", neon_exact_weights);

}  // namespace pentad::kernels::methods
