// AVX512-VNNI's one instruction that Pentad uses, for gemm and for packed weights.
#pragma once

#include "kernels/avx512/bytes.hpp"

namespace pentad::kernels {
namespace {

/// vpdpbusd, as assembly because GCC 12 copies the sums around the intrinsic.
struct avx512_quads : avx512_bytes {
    static constexpr cpu_features needs = isa::needs | cpu_features::avx512_vnni;
    static constexpr bool takes_unsigned = true;
    using element = int8;
    using a_packed = std::uint8_t;
    using b_packed = std::int8_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    template <class Sums>
    PENTAD_INLINE static Sums multiply_add(words a, words b, Sums sums) {
        asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
        return sums;
    }
};

}  // namespace
}  // namespace pentad::kernels
