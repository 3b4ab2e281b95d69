#include "testsuite/weights/shipped.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace pentad::test {
namespace {

using enum weight_format;

struct definition {
    weight_format format;
    const char* name;
    index_t elements, bytes;
    int first_half = 0, halves = 0;  // where its 16-bit floats are
};

constexpr definition definitions[] = {{f32, "F32", 1, 4},
                                      {f16, "F16", 1, 2, 0, 1},
                                      {bf16, "BF16", 1, 2},
                                      {q8_0, "Q8_0", 32, 34, 0, 1},
                                      {q4_0, "Q4_0", 32, 18, 0, 1},
                                      {q5_0, "Q5_0", 32, 22, 0, 1},
                                      {q5_1, "Q5_1", 32, 24, 0, 2},
                                      {q4_k, "Q4_K", 256, 144, 0, 2},
                                      {q5_k, "Q5_K", 256, 176, 0, 2},
                                      {q6_k, "Q6_K", 256, 210, 208, 1},
                                      {iq4_nl, "IQ4_NL", 32, 18, 0, 1},
                                      {mxfp4, "MXFP4", 32, 17}};

float half_at(const std::uint8_t* at) {
    const int exponent = at[1] / 4 % 32;
    const int fraction = at[1] % 4 * 256 + at[0];
    const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                       : exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                                       : std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
    return at[1] >= 128 ? -size : size;
}

/// A value is product + addend.
struct terms {
    float product, addend = 0;
};

terms element_of(weight_format format, const std::uint8_t* b, int i) {
    const auto nibble = [](int byte, bool is_high) { return is_high ? byte / 16 : byte % 16; };
    const auto split = [&](int at) { return nibble(b[at + i % 16], i >= 16); };
    const auto fifth = [&](int at) { return (b[at + i / 8] >> (i % 8)) % 2 * 16; };
    const auto times = [](float scale, int code) { return scale * static_cast<float>(code); };
    const int g = i / 32, j = i % 32;
    switch (format) {
        case f32: return {std::bit_cast<float>(std::array{b[0], b[1], b[2], b[3]})};
        case bf16: return {std::bit_cast<float>(std::array<std::uint8_t, 4>{0, 0, b[0], b[1]})};
        case f16: return {half_at(b)};
        case q8_0: return {times(half_at(b), static_cast<std::int8_t>(b[2 + i]))};
        case q4_0: return {times(half_at(b), split(2) - 8)};
        case q5_0: return {times(half_at(b), split(6) + fifth(2) - 16)};
        case q5_1: return {times(half_at(b), split(8) + fifth(4)), half_at(b + 2)};
        case iq4_nl:
            return {times(half_at(b), std::array{-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53,
                                                 69, 89, 113}[split(2)])};
        case mxfp4:
            return {times(std::ldexp(1.0F, b[0] - 128),
                          std::array{0, 1, 2, 3, 4, 6, 8, 12}[split(1) % 8] * (split(1) < 8 ? 1 : -1))};
        case q6_k: {
            const int code = nibble(b[i / 128 * 64 + g % 2 * 32 + j], g % 4 >= 2) +
                             (b[128 + i / 128 * 32 + j] >> (g % 4 * 2)) % 4 * 16;
            return {times(times(half_at(b + 208), static_cast<std::int8_t>(b[192 + i / 16])), code - 32)};
        }
        default: {
            const std::uint8_t* p = b + 4;
            const int scale = g < 4 ? p[g] % 64 : p[g + 4] % 16 + p[g - 4] / 64 * 16;
            const int minimum = g < 4 ? p[g + 4] % 64 : p[g + 4] / 16 + p[g] / 64 * 16;
            const int code = format == q4_k
                                 ? nibble(b[16 + g / 2 * 32 + j], g % 2 == 1)
                                 : nibble(b[48 + g / 2 * 32 + j], g % 2 == 1) + (b[16 + j] >> g) % 2 * 16;
            return {times(times(half_at(b), scale), code), -times(half_at(b + 2), minimum)};
        }
    }
}

}  // namespace

shipped::shipped(int kind, index_t outputs, index_t inputs, bytes_drawn drawn, random_source& random)
    : is_nbits(kind >= std::ssize(definitions)) {
    const index_t unit = is_nbits ? 1 : definitions[kind].elements;
    values = magnitudes = dense<float>(outputs, (inputs + unit - 1) / unit * unit);
    is_nbits ? draw_nbits(kind == std::ssize(definitions) ? 4 : 8, drawn, random)
             : draw_gguf(kind, drawn, random);
    name += " " + std::to_string(outputs) + " x " + std::to_string(values.n);
}

std::uint8_t* shipped::draw_bytes(index_t count, bytes_drawn drawn, random_source& random) {
    auto* const bytes = reinterpret_cast<std::uint8_t*>(buffers_.emplace_back(count + 1).end() - count);
    const auto extreme = random.pick<std::uint8_t>({0x00, 0xff, 0x80, 0x7f, 0x77});
    for (index_t i = 0; i < count; ++i)
        bytes[i] = drawn == bytes_drawn::extreme ? extreme : random.value<std::uint8_t>();
    return bytes;
}

void shipped::draw_gguf(int kind, bytes_drawn drawn, random_source& random) {
    const definition& d = definitions[kind];
    name = d.name, format = d.format;
    const index_t blocks = values.n / d.elements;
    std::uint8_t* block = draw_bytes(values.m * blocks * d.bytes, drawn, random);
    data = {reinterpret_cast<const std::byte*>(block), static_cast<std::size_t>(values.m * blocks * d.bytes)};
    for (index_t number = 0; number < values.m * blocks; ++number, block += d.bytes) {
        if (drawn != bytes_drawn::any) {
            // The upper byte of a float has its sign and most of its exponent.
            const auto near_one = [&](int low, int high) {
                return static_cast<std::uint8_t>(random.between(low, high) + random.pick({0, 128}));
            };
            for (int half = 0; half < d.halves; ++half)
                block[d.first_half + 2 * half + 1] = near_one(0x30, 0x3f);
            if (format == f32 || format == bf16) block[d.bytes - 1] = near_one(0x3d, 0x3f);
            if (format == mxfp4) block[0] = static_cast<std::uint8_t>(random.between(122, 128));
        }
        for (int i = 0; i < d.elements; ++i) {
            const auto [product, addend] = element_of(format, block, i);
            values(number / blocks, number % blocks * d.elements + i) = product + addend;
            magnitudes(number / blocks, number % blocks * d.elements + i) =
                std::abs(product) + std::abs(addend);
        }
    }
}

void shipped::draw_nbits(int bits, bytes_drawn drawn, random_source& random) {
    const int size = random.pick({16, 32, 64, 128, 256});
    const index_t blocks = (values.n + size - 1) / size;
    const index_t row_bytes = blocks * size * bits / 8;
    const index_t zero_bytes = (blocks * bits + 7) / 8;
    const auto span_of = [&](index_t count) {
        return std::span<const std::uint8_t>(draw_bytes(count, drawn, random), count);
    };
    const index_t zeros = random.between(0, 2);
    for (index_t i = 0; i < values.m * blocks; ++i) {
        scales_.push_back(drawn == bytes_drawn::any ? std::bit_cast<float>(random.value<std::uint32_t>())
                                                    : random.value<float>());
        if (zeros == 2)
            zero_points_.push_back((random.value<float>() + 1) * static_cast<float>(1 << (bits - 1)));
    }
    arrays = {values.m,
              values.n,
              bits,
              size,
              span_of(values.m * row_bytes),
              scales_,
              span_of(zeros == 1 ? values.m * zero_bytes : 0),
              zero_points_};
    name = std::to_string(bits) + " bits by " + std::to_string(size) + ", zero points of kind " +
           std::to_string(zeros);
    const auto code = [&](const std::uint8_t* row, index_t i) {
        return static_cast<float>(bits == 8 ? row[i] : i % 2 == 0 ? row[i / 2] % 16 : row[i / 2] / 16);
    };
    for (index_t r = 0; r < values.m; ++r) {
        for (index_t k = 0; k < values.n; ++k) {
            const auto middle = static_cast<float>(1 << (bits - 1));
            const float zero = zeros == 0   ? middle
                               : zeros == 1 ? code(&arrays.zero_points[r * zero_bytes], k / size)
                                            : zero_points_[r * blocks + k / size];
            const float scale = scales_[r * blocks + k / size];
            values(r, k) = scale * (code(&arrays.codes[r * row_bytes], k) - zero);
            magnitudes(r, k) = zeros == 2 ? std::abs(scale) * 4 * middle : std::abs(values(r, k));
        }
    }
}

bool shipped::has_codes() const { return is_nbits || (format != f32 && format != f16 && format != bf16); }

index_t shipped::shipped_bytes() const {
    return static_cast<index_t>(data.size() + arrays.codes.size() + arrays.scales.size_bytes() +
                                arrays.zero_points.size() + arrays.float_zero_points.size_bytes());
}

detail::weight_source shipped::source() const {
    if (is_nbits) return detail::source_of(arrays);
    return source_of(*std::ranges::find(detail::gguf_formats(), format, &detail::gguf_format::number),
                     values.m, values.n, data.data());
}

}  // namespace pentad::test
