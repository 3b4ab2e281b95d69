#include "kernels/avx2/bytes.hpp"
#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"

namespace pentad::kernels::methods {
namespace {

/// vpdpbusd, in the encoding that needs no AVX-512.
struct quads : avx2_bytes {
    static constexpr cpu_features needs = isa::needs | cpu_features::avx_vnni;
    static constexpr bool takes_unsigned = true;

    PENTAD_INLINE static integers add_quads(integers sums, words codes, words x) {
        asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(codes), "x"(x));
        return sums;
    }
};

}  // namespace

extern const exact_weight_kernels avx2_exact_weights;
extern constinit const weight_set avx_vnni_weights =
    make_weight_set<by_quads<quads>>("avx_vnni_weights", avx2_exact_weights);

}  // namespace pentad::kernels::methods
