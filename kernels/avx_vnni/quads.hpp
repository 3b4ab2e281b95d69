// AVX-VNNI's one instruction that Pentad uses, for gemm and for packed weights.
#pragma once

#include "kernels/avx2/bytes.hpp"

namespace pentad::kernels {
namespace {

/// vpdpbusd, in the encoding that needs no AVX-512.
struct avx_quads : avx2_bytes {
    static constexpr cpu_features needs = isa::needs | cpu_features::avx_vnni;
    static constexpr bool takes_unsigned = true;
    using element = int8;
    using a_packed = std::uint8_t;
    using b_packed = std::int8_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 4;

    template <class Sums>
    PENTAD_INLINE static Sums multiply_add(words a, words b, Sums sums) {
        asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(a), "x"(b));
        return sums;
    }
};

}  // namespace
}  // namespace pentad::kernels
