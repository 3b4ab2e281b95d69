#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"
#include "kernels/neon/bytes.hpp"

namespace pentad::kernels::methods {
namespace {

/// sdot.
struct quads : neon_bytes {
    static constexpr cpu_features needs = isa::needs | cpu_features::neon_dot;

    PENTAD_INLINE static integers add_quads(integers sums, words codes, words x) {
        return integers(vdotq_s32(int32x4_t(sums), int8x16_t(codes), int8x16_t(x)));
    }
};

}  // namespace

extern const exact_weight_kernels neon_exact_weights;
extern constinit const weight_set neon_dot_weights =
    make_weight_set<by_quads<quads>>("neon_dot_weights", neon_exact_weights);

}  // namespace pentad::kernels::methods
