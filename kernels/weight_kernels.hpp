// The kernels of a linear layer, whose weights stay as small as they were shipped.
//
// Files differ in where they keep each bit, far more than in what a weight is: a small code, times the scale
// of its block. So packing brings each format to one of a few layouts, and the kernels are written over
// those. A layout puts one output in each lane of a vector, so no tile ever sums across lanes. The price is a
// copy when the model is loaded. docs/architecture.md has pictures.
#pragma once

#include <array>

#include <pentad/kernel.hpp>

#include "kernels/operand.hpp"

namespace pentad::detail {

/// The inputs that are decoded together, and that share a scale when activations are rounded.
inline constexpr index_t weight_block = 32;

/// What a header holds, and what a code c then stands for, once its layout's offset is taken off.
enum class scaling : std::uint8_t {
    none,                // there are no codes, but floats of 32 or 16 bits
    half,                // d: d c
    half_and_minimum,    // d, m: d c + m
    power_of_two,        // the byte e: 2^(e - 128) c
    bytes_and_minimums,  // d, m, and eight bytes each of s and t, for as many blocks: d s c - m t
    signed_bytes,        // d, and sixteen bytes s, for eight blocks: d s c
    zero_point,          // a float s for each group, and then a byte or a float z for each: s (c - z)
};

struct weight_layout {
    int bits;
    scaling scales = scaling::none;
    int offset = 0;
    int group = 32;                           // the codes that have one scale, within a block
    std::array<std::uint8_t, 16> table = {};  // if it is not all zero, a code is first looked up here
    bool is_bfloat16 = false;
};

/// A step is four codes, which one instruction multiplies together, and so a byte of a word each. The eight
/// steps of a block take `bits` words. The first steps have the lower bits of those. The spare upper bits,
/// end to end, hold the other steps. This is the part of such a step that lies in one word.
struct code_piece {
    std::uint32_t mask = 0;  // of its bits in the step
    int shift = 0;           // from there to their place in the word
};

struct code_piece_table {
    code_piece of[8][8];  // by step and word
};

template <int Bits>
static constexpr code_piece_table code_pieces = [] {
    code_piece_table table;
    for (int word = 0; word < Bits; ++word) {
        table.of[word][word].mask = ((1U << Bits) - 1) * 0x01010101U;
        for (int spare = 0; spare < 8 - Bits; ++spare) {
            const int place = word * (8 - Bits) + spare;
            code_piece& piece = table.of[Bits + place / Bits][word];
            piece = {piece.mask | 0x01010101U << place % Bits, Bits + spare - place % Bits};
        }
    }
    return table;
}();

enum class layout_id : std::uint8_t {
    // clang-format off
    f32, f16, bf16, q8_0, q4_0, q5_0, q5_1, q4_k, q5_k, q6_k, iq4_nl, mxfp4,
    nbits4, nbits4_by_16, nbits8, nbits8_by_16
    // clang-format on
};

/// In the order of their ids. A table holds each value plus the offset.
inline constexpr weight_layout weight_layouts[] = {
    {32},
    {16},
    {.bits = 16, .is_bfloat16 = true},
    {8, scaling::half, 128},
    {4, scaling::half, 8},
    {5, scaling::half, 16},
    {5, scaling::half_and_minimum},
    {4, scaling::bytes_and_minimums},
    {5, scaling::bytes_and_minimums},
    {6, scaling::signed_bytes, 32, 16},
    {4, scaling::half, 128, 32, {1, 24, 45, 63, 79, 93, 106, 118, 129, 141, 153, 166, 181, 197, 217, 241}},
    {4, scaling::power_of_two, 12, 32, {12, 13, 14, 15, 16, 18, 20, 24, 12, 11, 10, 9, 8, 6, 4, 0}},
    {4, scaling::zero_point},
    {4, scaling::zero_point, 0, 16},
    {8, scaling::zero_point},
    {8, scaling::zero_point, 0, 16},
};

/// Packed weights. A panel is as many outputs as a vector has lanes. The codes of all panels lie end to end,
/// and so do their headers. Each field of a header has an element for each lane.
struct coded_panels {
    const std::byte* codes = nullptr;
    const std::byte* headers = nullptr;
    index_t code_stride = 0, header_stride = 0;  // bytes from one panel to the next
    int header_bytes = 0;
    int header_shift = 0;  // 2^this blocks share a header
    bool has_float_zero_points = false;

    [[gnu::always_inline]] coded_panels from(index_t panel) const {
        coded_panels rest = *this;
        rest.codes += panel * code_stride, rest.headers += panel * header_stride;
        return rest;
    }
    [[gnu::always_inline]] const std::byte* header(index_t block) const {
        return headers + (block >> header_shift) * header_bytes;
    }
};

/// One block of one token, rounded: x = scale * code. A block with NaN or Inf has a NaN scale.
struct rounded_block {
    std::array<std::int8_t, weight_block> codes;
    float scale;
    float sum, half_sums[2];  // of the codes
};

/// An exact tile takes so many inputs of one token after another.
inline constexpr index_t exact_run = 8;

/// Readies blocks [first, last) of some tokens for the tiles: block after block, or run after run, each for
/// every token. Inputs past the end count as zero.
struct token_args {
    strided<const float> x;
    index_t tokens, inputs;
    index_t first, last;
    void* prepared;  // of block 0
};

/// The most outputs of a tile. Its tokens' sums lie so far apart.
inline constexpr index_t strip_outputs = 64;

/// And its most tokens. The sums then stay in L1.
inline constexpr index_t strip_tokens = 32;

/// The sums of some panels and tokens over blocks [first, last).
struct weight_tile {
    coded_panels w;
    index_t panels, first, last;
    const void* prepared;
    index_t tokens;
    float* sums;
};

/// For the weights as floats.
struct exact_weight_kernels {
    using tile = void (*)(const weight_tile&) noexcept;
    /// Writes inputs [first, first + count) of one panel, `ld` apart. `first` is a multiple of the block.
    using decoder = void (*)(const coded_panels&, index_t first, index_t count, float* to,
                             index_t ld) noexcept;

    int lanes;
    bool is_fused;
    void (*prepare)(const token_args&) noexcept;
    /// One chain of multiply-adds for each sum, as in gemm.
    std::array<tile, std::size(weight_layouts)> multiply;
    std::array<decoder, std::size(weight_layouts)> decode;
    /// Copies the m x n floats at `from`, each times its `gate` if there is one, to a matrix of any float
    /// type.
    void (*deliver)(const operand& to, float* from, const float* gate, index_t ld) noexcept;
};

/// The kernels for one instruction set.
struct weight_set {
    const char* name;
    cpu_features needs;
    const exact_weight_kernels* exact;
    void (*round)(const token_args&) noexcept;
    /// Null for a layout of floats.
    std::array<exact_weight_kernels::tile, std::size(weight_layouts)> multiply_rounded;
    /// For a set that runs on a matrix unit: the one with the same layout and bits that does without.
    const weight_set* without_unit = nullptr;
};

}  // namespace pentad::detail
