// Seeded random values that are the same on every platform.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include <pentad/float16.hpp>

#include "kernels/elements.hpp"

namespace pentad::test {

using detail::cdouble;
using detail::cfloat;

/// The SplitMix64 sequence. The standard distributions differ from one library to the next.
class random_source {
public:
    explicit random_source(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        std::uint64_t x = state_ += 0x9e3779b97f4a7c15U;
        x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
        x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
        return x ^ (x >> 31U);
    }

    /// Both ends are included.
    index_t between(index_t low, index_t high) {
        return low + static_cast<index_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
    }

    /// From 1 to `high`, with every octave about as likely as the next.
    index_t size_up_to(index_t high) {
        const auto octaves = static_cast<index_t>(std::bit_width(static_cast<std::uint64_t>(high)));
        const index_t low = index_t{1} << between(0, octaves - 1);
        return between(low, 2 * low - 1 < high ? 2 * low - 1 : high);
    }

    bool one_in(index_t odds) { return between(1, odds) == 1; }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[between(0, static_cast<index_t>(choices.size()) - 1)];
    }

    /// An integer from its whole range, or a number whose parts lie in [-1, 1] and use every digit.
    template <class T>
    T value() {
        if constexpr (detail::is_complex<T>) {
            return T{value<typename T::value_type>(), value<typename T::value_type>()};
        } else if constexpr (std::is_same_v<T, bfloat16>) {
            return {static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(value<float>()) >> 16U)};
        } else if constexpr (std::is_same_v<T, float16>) {
            return to_float16(value<float>());
        } else if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(bits());
        } else {
            return static_cast<T>(static_cast<std::int64_t>(bits())) * T{0x1p-63};
        }
    }

private:
    std::uint64_t state_;
};

}  // namespace pentad::test
