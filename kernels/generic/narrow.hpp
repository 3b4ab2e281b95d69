// Rounds floats to 16 bits: to nearest, ties to even, whatever the rounding mode. It is all done in integers.
#pragma once

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

/// The result is in the lower half of each word.
template <class Narrow, class Words>
PENTAD_INLINE Words narrowed_bits(Words bits) {
    const Words size = bits & 0x7fffffffU;
    const auto rounded = [](Words x, Words dropped) PENTAD_INLINE_LAMBDA {
        return (x + ((Words{} + 1) << (dropped - 1)) - 1 + (x >> dropped & 1U)) >> dropped;
    };
    if constexpr (std::is_same_v<Narrow, bfloat16>) {
        return size > 0x7f800000U ? bits >> 16U | 0x40U : rounded(bits, Words{} + 16);
    } else {
        const Words exponent = size >> 23U;
        const Words normal = rounded(size - (112U << 23U), Words{} + 13);
        const Words subnormal =
            rounded((size & 0x7fffffU) | 0x800000U, exponent > 100 && exponent <= 112 ? 126 - exponent : 26);
        const Words finite = exponent > 112 ? (normal < 0x7c00U ? normal : 0x7c00U) : subnormal;
        return (bits >> 16U & 0x8000U) | (size > 0x7f800000U ? 0x7e00U | (size >> 13U & 0x1ffU) : finite);
    }
}

template <class Isa, class To>
void deliver_as(strided<To> to, strided<const float> from, index_t m, index_t n) {
    constexpr int lanes = widest<Isa, float>::lanes;
    using words = vec<std::uint32_t, lanes>;
    using elements = vec<std::conditional_t<sizeof(To) == 4, std::uint32_t, std::uint16_t>, lanes>;
    const auto converted = [](words x) PENTAD_INLINE_LAMBDA {
        if constexpr (sizeof(To) == 2) x = narrowed_bits<To>(x);
        return __builtin_convertvector(x, elements);
    };
    for (index_t j = 0; j < n; ++j) {
        index_t i = 0;
        for (; to.rs == 1 && i + lanes <= m; i += lanes) {
            const elements x = converted(read_as<words>(from.at(i, j)));
            __builtin_memcpy(static_cast<void*>(to.at(i, j)), &x, sizeof x);
        }
        for (; i < m; i += lanes) {
            const index_t count = smaller<index_t>(lanes, m - i);
            words some = {};
            __builtin_memcpy(&some, from.at(i, j), count * sizeof(float));
            const elements x = converted(some);
            for (int lane = 0; lane < count; ++lane)
                *to.at(i + lane, j) = read_as<To>(reinterpret_cast<const std::byte*>(&x) + lane * sizeof(To));
        }
    }
}

/// Stores m x n floats, whose columns are contiguous, as floats, bfloat16 or float16.
template <class Isa>
void deliver(strided<void> to, element_type type, strided<const float> from, index_t m, index_t n) {
    if (type == type_of<float>) return deliver_as<Isa>(to.as<float>(), from, m, n);
    type == type_of<bfloat16> ? deliver_as<Isa>(to.as<bfloat16>(), from, m, n)
                              : deliver_as<Isa>(to.as<float16>(), from, m, n);
}

}  // namespace
}  // namespace pentad::kernels
