// Random weights in each shipped format, with their values worked out one element at a time from the format's
// definition. None of this shares code with the library's packers.
#pragma once

#include <pentad/weight_formats.hpp>
#include <string>

#include "frame/weights/sources.hpp"
#include "testsuite/support/dense.hpp"
#include "testsuite/support/guarded_buffer.hpp"

namespace pentad::test {

/// GGUF's formats, and then MatMulNBits with 4 and with 8 bits.
inline constexpr int shipped_kinds = 14;

enum class bytes_drawn : std::uint8_t {
    any,      // so some scales are Inf, NaN or subnormal
    tame,     // any codes, and scales near one
    extreme,  // as tame, with every code at one end of its range
};

class shipped {
public:
    /// `inputs` is rounded up to what the format allows.
    shipped(int kind, index_t outputs, index_t inputs, bytes_drawn drawn, random_source& random);

    std::string name;
    bool is_nbits;
    weight_format format = {};
    /// They end at a guard page.
    std::span<const std::byte> data;
    nbits_arrays arrays;

    dense<float> values;
    /// The same expression as each value, in absolute values.
    dense<float> magnitudes;

    bool has_codes() const;
    index_t shipped_bytes() const;
    detail::weight_source source() const;

private:
    void draw_gguf(int kind, bytes_drawn drawn, random_source& random);
    void draw_nbits(int bits, bytes_drawn drawn, random_source& random);
    std::uint8_t* draw_bytes(index_t count, bytes_drawn drawn, random_source& random);

    std::vector<guarded_buffer> buffers_;
    std::vector<float> scales_, zero_points_;
};

}  // namespace pentad::test
