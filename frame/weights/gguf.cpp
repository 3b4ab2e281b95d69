// GGUF's formats. Each reads one block, and hands on its scales and its codes in the order of the inputs.
#include "frame/weights/sources.hpp"

namespace pentad::detail {
namespace {

using bytes = const std::uint8_t*;
using half = std::uint16_t;

template <class Code>
block_codes tabulate(const Code& code_at) {
    block_codes codes;
    for (unsigned i = 0; i < weight_block; ++i) codes[i] = static_cast<std::uint8_t>(code_at(i));
    return codes;
}

/// The lower halves of 16 bytes, and then the upper halves.
block_codes split_nibbles(bytes from) {
    block_codes codes;
    for (int i = 0; i < 16; ++i) codes[i] = from[i] & 15U, codes[i + 16] = from[i] >> 4U;
    return codes;
}

void q8_0(bytes block, lane_writer& out) {
    out.field(field_at<half>(block));
    out.codes<8>(tabulate([&](unsigned i) { return block[2 + i] ^ 128U; }));
}

/// Q4_0, IQ4_NL and MXFP4.
template <class Scale>
void four_bits(bytes block, lane_writer& out) {
    out.field(field_at<Scale>(block));
    out.codes<4>(split_nibbles(block + sizeof(Scale)));
}

/// Q5_0 and Q5_1.
template <int Halves>
void five_bits(bytes block, lane_writer& out) {
    for (int i = 0; i < Halves; ++i, block += sizeof(half)) out.field(field_at<half>(block));
    const block_codes low = split_nibbles(block + 4);
    out.codes<5>(tabulate([&, fifth = field_at<std::uint32_t>(block)](unsigned i) {
        return low[i] | (fifth >> i & 1U) << 4U;
    }));
}

/// Q4_K and Q5_K.
template <int Bits>
void with_minimums(bytes block, lane_writer& out) {
    out.field(field_at<half>(block)), out.field(field_at<half>(block + 2));
    const bytes six_bits = block + 4;
    for (const unsigned of_minimums : {0U, 4U}) {
        for (unsigned g = 0; g < 4; ++g) out.field<std::uint8_t>(six_bits[of_minimums + g] & 63U);
        for (unsigned g = 0; g < 4; ++g)
            out.field<std::uint8_t>((six_bits[8 + g] >> of_minimums & 15U) |
                                    six_bits[of_minimums + g] >> 6U << 4U);
    }
    const bytes fifth = block + 16;
    const bytes nibbles = Bits == 5 ? fifth + 32 : fifth;
    for (unsigned g = 0; g < 8; ++g) {
        out.codes<Bits>(tabulate([&](unsigned i) {
            return (nibbles[g / 2 * 32 + i] >> (g % 2 * 4) & 15U) |
                   (Bits == 5 ? (fifth[i] >> g & 1U) << 4U : 0);
        }));
    }
}

void q6_k(bytes block, lane_writer& out) {
    out.field(field_at<half>(block + 208));
    for (int group = 0; group < 16; ++group) out.field(block[192 + group]);
    for (unsigned g = 0; g < 8; ++g) {
        const bytes nibbles = block + (g / 4 * 64 + g % 2 * 32);
        const bytes upper = block + (128 + g / 4 * 32);
        out.codes<6>(tabulate([&](unsigned i) {
            return (nibbles[i] >> (g % 4 / 2 * 4) & 15U) | (upper[i] >> (g % 4 * 2) & 3U) << 4U;
        }));
    }
}

template <class Bits>
void row_of_floats(bytes row, index_t count, lane_writer out) {
    for (index_t i = 0; i < count; ++i) out.element(field_at<Bits>(row + i * sizeof(Bits)));
    for (; count % weight_block != 0; ++count) out.element(Bits{});
}

template <void (*Read)(bytes, lane_writer&), index_t Bytes>
constexpr gguf_format in_blocks(weight_format number, const char* name, index_t elements, layout_id layout,
                                int header_bytes) {
    return {
        number, name, elements, Bytes, layout, header_bytes, [](bytes row, index_t blocks, lane_writer out) {
            for (index_t i = 0; i < blocks; ++i) Read(row + i * Bytes, out);
        }};
}

using number = weight_format;
constexpr gguf_format formats[] = {
    {number::f32, "F32", 1, 4, layout_id::f32, 0, row_of_floats<std::uint32_t>},
    {number::f16, "F16", 1, 2, layout_id::f16, 0, row_of_floats<half>},
    {number::bf16, "BF16", 1, 2, layout_id::bf16, 0, row_of_floats<half>},
    in_blocks<q8_0, 34>(number::q8_0, "Q8_0", 32, layout_id::q8_0, 2),
    in_blocks<four_bits<half>, 18>(number::q4_0, "Q4_0", 32, layout_id::q4_0, 2),
    in_blocks<five_bits<1>, 22>(number::q5_0, "Q5_0", 32, layout_id::q5_0, 2),
    in_blocks<five_bits<2>, 24>(number::q5_1, "Q5_1", 32, layout_id::q5_1, 4),
    in_blocks<with_minimums<4>, 144>(number::q4_k, "Q4_K", 256, layout_id::q4_k, 20),
    in_blocks<with_minimums<5>, 176>(number::q5_k, "Q5_K", 256, layout_id::q5_k, 20),
    in_blocks<q6_k, 210>(number::q6_k, "Q6_K", 256, layout_id::q6_k, 18),
    in_blocks<four_bits<half>, 18>(number::iq4_nl, "IQ4_NL", 32, layout_id::iq4_nl, 2),
    in_blocks<four_bits<std::uint8_t>, 17>(number::mxfp4, "MXFP4", 32, layout_id::mxfp4, 1),
};

}  // namespace

std::span<const gguf_format> gguf_formats() noexcept { return formats; }

weight_source source_of(const gguf_format& format, index_t outputs, index_t inputs, const void* data) {
    const index_t blocks = inputs / format.elements;
    return {.outputs = outputs,
            .inputs = inputs,
            .layout = format.layout,
            .header_bytes = format.header_bytes,
            .header_shift = format.elements == 256 ? 3 : 0,
            .read_row = [=, &format](index_t output, lane_writer out) {
                format.read_row(static_cast<bytes>(data) + output * blocks * format.bytes, blocks, out);
            }};
}

}  // namespace pentad::detail
