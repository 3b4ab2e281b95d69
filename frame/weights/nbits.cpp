// The arrays of ONNX Runtime's MatMulNBits.
#include <algorithm>

#include "frame/plan/range.hpp"
#include "frame/weights/sources.hpp"

namespace pentad::detail {
namespace {

template <int Bits>
std::uint8_t code_at(const std::uint8_t* codes, index_t i) {
    return Bits == 8 ? codes[i] : codes[i / 2] >> (i % 2 * 4) & 15U;
}

/// Past the last input, its weight is repeated. That meets a zero, and is finite if the real ones are.
template <int Bits>
void read_row(const nbits_arrays& from, index_t output, lane_writer out) {
    const index_t blocks = ceil_div(from.inputs, from.block_size);
    const index_t groups = from.block_size == 16 ? 2 : 1;
    for (index_t first = 0; first < blocks; first += groups) {
        const auto block = [&](index_t group) { return std::min(first + group, blocks - 1); };
        for (index_t group = 0; group < groups; ++group)
            out.field(from.scales[output * blocks + block(group)]);
        for (index_t group = 0; group < groups; ++group) {
            if (!from.float_zero_points.empty()) {
                out.field(from.float_zero_points[output * blocks + block(group)]);
            } else if (!from.zero_points.empty()) {
                out.field(
                    code_at<Bits>(&from.zero_points[output * ceil_div(blocks * Bits, 8)], block(group)));
            } else {
                out.field(std::uint8_t{1 << (Bits - 1)});
            }
        }
    }
    const std::uint8_t* const row = &from.codes[output * blocks * from.block_size * Bits / 8];
    for (index_t first = 0; first < from.inputs; first += weight_block) {
        block_codes codes;
        const index_t count = std::min(weight_block, from.inputs - first);
        for (index_t i = 0; i < count; ++i) codes[i] = code_at<Bits>(row + first * Bits / 8, i);
        std::fill(codes.begin() + count, codes.end(), codes[count - 1]);
        out.codes<Bits>(codes);
    }
}

}  // namespace

weight_source source_of(const nbits_arrays& arrays) {
    using enum layout_id;
    const bool by_16 = arrays.block_size == 16;
    const bool has_floats = !arrays.float_zero_points.empty();
    return {
        .outputs = arrays.outputs,
        .inputs = arrays.inputs,
        .layout = arrays.bits == 4 ? (by_16 ? nbits4_by_16 : nbits4) : (by_16 ? nbits8_by_16 : nbits8),
        .header_bytes = (by_16 ? 2 : 1) * (has_floats ? 8 : 5),
        .header_shift = by_16 ? 0 : std::countr_zero(static_cast<unsigned>(arrays.block_size / weight_block)),
        .has_float_zero_points = has_floats,
        .read_row = [&arrays](index_t output, lane_writer out) {
            (arrays.bits == 4 ? read_row<4> : read_row<8>)(arrays, output, out);
        }};
}

}  // namespace pentad::detail
