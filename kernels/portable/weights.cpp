#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"
#include "kernels/portable/bytes.hpp"

namespace pentad::kernels::methods {

extern constinit const exact_weight_kernels portable_exact_weights =
    make_exact_weight_kernels<portable_bytes<portable<>>>();
extern constinit const weight_set portable_weights =
    make_weight_set<by_pairs<portable_bytes<portable<>>>>("portable_weights", portable_exact_weights);

}  // namespace pentad::kernels::methods
