#include "kernels/generic/matrix_unit/weights.hpp"
#include "kernels/amx/unit.hpp"

namespace pentad::kernels::methods {

extern const exact_weight_kernels avx512_exact_weights;
extern const weight_set avx512_vnni_weights;
extern constinit const weight_set amx_weights =
    make_unit_weight_set<amx, avx512_quads>("amx_weights", avx512_exact_weights, avx512_vnni_weights);

}  // namespace pentad::kernels::methods
