#include "kernels/avx512/bytes.hpp"
#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/generic/weights/rounded.hpp"

namespace pentad::kernels::methods {
namespace {

/// vpdpbusd, as assembly because GCC 12 copies the sums around the intrinsic.
struct quads : avx512_bytes {
    static constexpr cpu_features needs = isa::needs | cpu_features::avx512_vnni;
    static constexpr bool takes_unsigned = true;

    PENTAD_INLINE static integers add_quads(integers sums, words codes, words x) {
        asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(codes), "v"(x));
        return sums;
    }
};

}  // namespace

extern const exact_weight_kernels avx512_exact_weights;
extern constinit const weight_set avx512_vnni_weights =
    make_weight_set<by_quads<quads>>("avx512_vnni_weights", avx512_exact_weights);

}  // namespace pentad::kernels::methods
