// Where k is cut. This decides the bits, so it reads nothing but k and the config.
#pragma once

#include "frame/plan/range.hpp"

namespace pentad::detail {

/// Even blocks, in place of full ones and a sliver. With portable bits the cuts are at multiples of KC.
constexpr index_t k_block(index_t k, index_t kc, index_t group, bool portable_bits) {
    if (portable_bits || k <= kc) return kc;
    constexpr index_t unrolled = 16;  // whole cache lines and whole rounds of the k loop
    return even_block(k, kc, kc % unrolled == 0 ? unrolled : group);
}

}  // namespace pentad::detail
