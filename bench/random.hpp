// Seeded numbers that are the same with every standard library, which those of <random>'s distributions are
// not.
#pragma once

#include <cstdint>

namespace pentad::bench {

class random_numbers {
public:
    explicit random_numbers(std::uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15U) {}

    /// Uniform in [0, 1), from the high bits of Knuth's 64-bit linear congruential generator.
    double unit() {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<double>(static_cast<std::int64_t>(state_ >> 11U)) * 0x1p-53;
    }
    double signed_unit() { return 2 * unit() - 1; }
    std::int64_t below(std::int64_t limit) {
        return static_cast<std::int64_t>(unit() * static_cast<double>(limit));
    }

private:
    std::uint64_t state_;
};

}  // namespace pentad::bench
