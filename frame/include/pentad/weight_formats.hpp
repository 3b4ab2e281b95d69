// The forms in which the weights of a linear layer are shipped.
#pragma once

#include <span>

#include <pentad/needs_cxx20.hpp>
#include <pentad/types.hpp>

namespace pentad {

/// GGUF's types, with ggml's numbers. Later versions may add more.
enum class weight_format {
    f32 = 0,
    f16 = 1,
    q4_0 = 2,
    q5_0 = 6,
    q5_1 = 7,
    q8_0 = 8,
    q4_k = 12,
    q5_k = 13,
    q6_k = 14,
    iq4_nl = 20,
    bf16 = 30,
    mxfp4 = 39,
};

/// The inputs of ONNX Runtime's MatMulNBits. A weight is scale * (code - zero point).
struct nbits_arrays {
    index_t outputs = 0, inputs = 0;  ///< its N and K
    int bits = 4;                     ///< or 8
    int block_size = 32;              ///< 16, 32, 64, 128 or 256
    std::span<const std::uint8_t> codes = {};
    std::span<const float> scales = {};
    /// At most one of these. Without them the zero point is 8 or 128.
    std::span<const std::uint8_t> zero_points = {};
    std::span<const float> float_zero_points = {};
    detail::reserved reserved = {};
};

}  // namespace pentad
