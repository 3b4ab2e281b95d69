// Operations on bytes for packed weights, in the compiler's own vectors.
#pragma once

#include <array>

#include "kernels/portable/isa.hpp"

namespace pentad::kernels {
namespace {

template <class Isa>
struct portable_bytes {
    using isa = Isa;
    static constexpr cpu_features needs = isa::needs;
    static constexpr int lanes = isa::bytes / 4;
    using words = vec<std::uint32_t, lanes>;
    using integers = vec<std::int32_t, lanes>;
    using pairs = vec<std::int16_t, 2 * lanes>;

    static integers widen(const std::uint8_t* from) {
        return __builtin_convertvector(read_as<vec<std::uint8_t, lanes>>(from), integers);
    }
    static words look_up(const std::array<std::uint8_t, 16>& table, words x) {
        auto each = bytes(x);
        for (int i = 0; i < isa::bytes; ++i) each[i] = reinterpret_cast<const std::int8_t*>(&table)[each[i]];
        return words(each);
    }

    static void pin(auto& /*x*/) {}

    /// Unlike the instruction, it wraps where that would saturate.
    static pairs multiply_pairs(words codes, words x) {
        const auto even_x = pairs(halves(x) << 8U) >> 8;
        return pairs((halves(codes) & 255U) * halves(even_x) + (halves(codes) >> 8U) * halves(pairs(x) >> 8));
    }
    static integers add_pairs(pairs x) { return (integers(words(x) << 16U) >> 16) + (integers(x) >> 16); }
    static words magnitudes(words x) { return with_signs(x, x); }
    static words with_signs(words x, words of) {
        using unsigned_bytes = vec<std::uint8_t, isa::bytes>;
        return words(bytes(of) < 0 ? -unsigned_bytes(x) : unsigned_bytes(x));
    }

private:
    using bytes = vec<std::int8_t, isa::bytes>;
    using halves = vec<std::uint16_t, 2 * lanes>;
};

}  // namespace
}  // namespace pentad::kernels
