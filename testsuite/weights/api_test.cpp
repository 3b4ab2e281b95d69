// <pentad/weights.hpp>, and the same from C.
#include <gtest/gtest.h>
#include <pentad/pentad.h>

#include <cstring>
#include <pentad/pentad.hpp>
#include <thread>

#include "testsuite/support/effort.hpp"
#include "testsuite/weights/shipped.hpp"

namespace pentad::test {
namespace {

using handle = std::unique_ptr<pentad_weights, decltype(&pentad_weights_free)>;

pentad_nbits_arrays for_c(const nbits_arrays& a) {
    const auto address = [](auto values) { return values.empty() ? nullptr : values.data(); };
    return {sizeof(pentad_nbits_arrays),
            a.outputs,
            a.inputs,
            a.bits,
            a.block_size,
            a.codes.data(),
            std::ssize(a.codes),
            a.scales.data(),
            std::ssize(a.scales),
            address(a.zero_points),
            address(a.float_zero_points),
            std::ssize(a.zero_points) + std::ssize(a.float_zero_points)};
}

handle packed_for_c(const shipped& w) {
    pentad_weights* made = nullptr;
    const pentad_nbits_arrays arrays = for_c(w.arrays);
    EXPECT_EQ(w.is_nbits ? pentad_weights_pack_nbits(&arrays, &made)
                         : pentad_weights_pack(static_cast<int>(w.format), w.values.m, w.values.n,
                                               w.data.data(), std::ssize(w.data), &made),
              PENTAD_OK);
    return {made, pentad_weights_free};
}

weights packed_for_cpp(const shipped& w, const options& how = {}) {
    return w.is_nbits ? weights(w.arrays, how) : weights(w.format, w.values.m, w.values.n, w.data, how);
}

pentad_linear_options default_options() {
    pentad_linear_options options = {};
    options.size = sizeof options;
    return options;
}

TEST(weights_api, a_layer_is_the_product_and_c_gives_the_bits_of_cpp) {
    random_source random = random_for_this_test();
    for (int kind = 0; kind < shipped_kinds; ++kind) {
        const shipped w(kind, 21, 256, bytes_drawn::tame, random),
            up(shipped_kinds - 1 - kind, 21, 256, bytes_drawn::tame, random);
        const weights first = packed_for_cpp(w), second = packed_for_cpp(up);
        EXPECT_EQ(std::pair(first.outputs(), first.inputs()), std::pair(w.values.m, w.values.n));
        const dense<float> tokens = random_dense<float>(260, 3, random),
                           bias = random_dense<float>(21, 2, random);
        const auto x = row_major(tokens.values.data(), 3, 256, 260);
        dense<float> plain(21, 3);
        linear(x, first, row_major(plain.values.data(), 3, 21));
        double sum = 0, magnitude = 0;
        for (index_t k = 0; k < 256; ++k)
            sum += double{x(2, k)} * w.values(20, k), magnitude += std::abs(x(2, k) * w.values(20, k));
        EXPECT_NEAR(plain(20, 2), sum, 258 * 0x1p-24 * magnitude) << w.name;

        std::vector<std::uint16_t> from_cpp(std::size_t{3} * 24), from_c = from_cpp;
        linear(x, gated{first, second, {&bias(0, 1), 21}},
               fused(row_major(reinterpret_cast<bfloat16*>(from_cpp.data()), 3, 21, 24),
                     {.bias = {&bias(0, 0), 21}, .activation = silu, .clamp = {-1, 3}}),
               activations::rounded);
        const handle first_in_c = packed_for_c(w), second_in_c = packed_for_c(up);
        EXPECT_EQ(pentad_weights_bytes(first_in_c.get()), first.bytes());
        pentad_linear_options options = default_options();
        options.bias = &bias(0, 0), options.activation = PENTAD_SILU, options.clamps = 1, options.low = -1,
        options.high = 3;
        options.up = second_in_c.get(), options.up_bias = &bias(0, 1), options.output_format = PENTAD_BF16;
        EXPECT_EQ(pentad_linear(3, x.data, 260, first_in_c.get(), PENTAD_ROUNDED,
                                reinterpret_cast<float*>(from_c.data()), 24, &options),
                  PENTAD_OK);
        EXPECT_EQ(from_c, from_cpp) << w.name;
    }
}

TEST(weights_api, a_callback_sees_each_element_once_and_may_throw) {
    random_source random = random_for_this_test();
    const weights w = packed_for_cpp({4, 150, 32, bytes_drawn::tame, random});
    for (const index_t tokens : {2, 70}) {
        const dense<float> x(tokens, 32), row_bias = random_dense<float>(tokens, 1, random);
        dense<float> y(tokens, 150);
        const auto count = [](matrix_view<float> tile, index_t row, index_t col) {
            for (index_t i = 0; i < tile.rows; ++i)
                for (index_t j = 0; j < tile.cols; ++j)
                    tile(i, j) += static_cast<float>(1000 * (row + i) + col + j);
        };
        const auto x_view = col_major(x.values.data(), tokens, 32);
        const auto y_view = col_major(y.values.data(), tokens, 150);
        linear(x_view, w, fused(y_view, {.row_bias = row_bias.values, .on_tile = count}));
        EXPECT_EQ(y.values, tabulate<float>(tokens, 150, [&](index_t i, index_t j) {
                                return row_bias(i, 0) + static_cast<float>(1000 * i + j);
                            }).values);
        EXPECT_THROW(
            linear(x_view, w,
                   fused(y_view, {.on_tile = [](auto, auto, auto) { throw std::domain_error("no good"); }})),
            std::domain_error);
    }
}

TEST(weights_api, c_may_bring_its_own_threads) {
    random_source random = random_for_this_test();
    const handle w = packed_for_c({4, 512, 1024, bytes_drawn::tame, random});
    const dense<float> x = random_dense<float>(1024, 4, random);
    std::vector<float> alone(std::size_t{4} * 512), shared = alone;
    pentad_linear_options options = default_options();
    options.max_threads = 1;
    ASSERT_EQ(pentad_linear(4, x.values.data(), 1024, w.get(), PENTAD_ROUNDED, alone.data(), 512, &options),
              PENTAD_OK);
    int most_threads = 0;
    options.max_threads = 3, options.threads_state = &most_threads;
    options.run_threads = [](void* state, int threads, void (*work)(void*), void* argument) {
        *static_cast<int*>(state) = threads;
        std::vector<std::jthread> others;
        while (--threads > 0) others.emplace_back(work, argument);
        work(argument);
    };
    ASSERT_EQ(pentad_linear(4, x.values.data(), 1024, w.get(), PENTAD_ROUNDED, shared.data(), 512, &options),
              PENTAD_OK);
    EXPECT_EQ(most_threads, 3);
    EXPECT_EQ(shared, alone);
}

TEST(weights_api, no_inputs_leave_the_bias_and_no_tokens_need_no_address) {
    const weights w(weight_format::q4_k, 2, 0, {});
    const float bias[] = {3, 4};
    for (const activations accuracy : {activations::exact, activations::rounded}) {
        std::vector<float> y(80, NAN);
        linear(matrix_view<const float>{nullptr, 40, 0}, w, fused(row_major(y.data(), 40, 2), {.bias = bias}),
               accuracy);
        EXPECT_EQ(std::pair(y[0], y[79]), std::pair(3.0F, 4.0F));
        linear(matrix_view<const float>{}, w, matrix_view<float>{nullptr, 0, 2}, accuracy);
    }
}

TEST(weights_api, packing_names_each_fault_and_writes_nothing) {
    const std::array<std::byte, 36> data = {};
    const struct {
        int format;
        index_t outputs, inputs, bytes;
        pentad_status number;
        const char* words;
    } faults[] = {{3, 2, 32, 36, PENTAD_UNKNOWN_FORMAT, "format is 3"},
                  {2, -2, 32, 36, PENTAD_INVALID_OUTPUTS, "outputs is -2"},
                  {2, 2, INT64_MAX, 36, PENTAD_INVALID_INPUTS, "from 0 to 262144"},
                  {12, 2, 32, 36, PENTAD_RAGGED_BLOCK, "256 in a block of Q4_K"},
                  {2, 2, 32, 35, PENTAD_WRONG_BYTE_COUNT, "is 35, but the shape and the format need 36"}};
    for (const auto& [format, outputs, inputs, bytes, number, words] : faults) {
        pentad_weights* made = nullptr;
        EXPECT_EQ(pentad_weights_pack(format, outputs, inputs, data.data(), bytes, &made), number);
        EXPECT_EQ(made, nullptr);
        status outcome;
        EXPECT_EQ(weights(weight_format{format}, outputs, inputs, std::span(data).first(bytes),
                          {.status = &outcome})
                      .bytes(),
                  0);
        EXPECT_NE(std::strstr(outcome.message, words), nullptr) << outcome.message;
    }
    pentad_weights* made = nullptr;
    EXPECT_EQ(pentad_weights_pack(2, 2, 32, nullptr, 36, &made), PENTAD_NULL_ARRAY);
    EXPECT_EQ(pentad_weights_pack(2, 2, 32, data.data(), 36, nullptr), PENTAD_INVALID_OUT);

    const std::vector<std::uint8_t> bytes(16);
    const std::vector<float> floats(1);
    const auto expect = [&](pentad_status number, const std::function<void(pentad_nbits_arrays&)>& spoil) {
        pentad_nbits_arrays arrays = for_c({1, 32, 4, 32, bytes, floats});
        spoil(arrays);
        EXPECT_EQ(pentad_weights_pack_nbits(&arrays, &made), number);
    };
    expect(PENTAD_INVALID_STRUCT_SIZE, [](auto& a) { a.size = 0; });
    expect(PENTAD_INVALID_BITS, [](auto& a) { a.bits = 2; });
    expect(PENTAD_INVALID_BLOCK_SIZE, [](auto& a) { a.block_size = 48; });
    expect(PENTAD_WRONG_BYTE_COUNT, [](auto& a) { a.inputs = 33; });
    expect(PENTAD_WRONG_SCALE_COUNT, [](auto& a) { a.block_size = 16; });
    expect(PENTAD_NULL_ARRAY, [](auto& a) { a.scales = nullptr; });
    expect(PENTAD_INVALID_ZERO_POINTS, [&](auto& a) { a.zero_points = bytes.data(); });
    expect(PENTAD_INVALID_ZERO_POINTS,
           [&](auto& a) { a.zero_points = bytes.data(), a.zero_point_count = 2; });
    expect(PENTAD_INVALID_ZERO_POINTS, [&](auto& a) {
        a.zero_points = bytes.data(), a.float_zero_points = floats.data(), a.zero_point_count = 1;
    });
    EXPECT_EQ(made, nullptr);
    for (int number = PENTAD_OK; number <= PENTAD_OUT_OF_MEMORY; ++number)
        EXPECT_STRNE(pentad_status_message(static_cast<pentad_status>(number)), "unknown status");
}

TEST(weights_api, a_layer_names_each_fault_and_writes_nothing) {
    random_source random = random_for_this_test();
    const shipped source(4, 2, 32, bytes_drawn::tame, random);
    const handle w = packed_for_c(source), other = packed_for_c({4, 3, 32, bytes_drawn::tame, random});
    std::vector<float> x(32, 1), y(2, 7);
    EXPECT_EQ(pentad_linear(-1, x.data(), 32, w.get(), 0, y.data(), 2, nullptr), PENTAD_INVALID_TOKENS);
    EXPECT_EQ(pentad_linear(1, nullptr, 32, w.get(), 0, y.data(), 2, nullptr), PENTAD_INVALID_X);
    EXPECT_EQ(pentad_linear(2, x.data(), INT64_MAX, w.get(), 0, y.data(), 2, nullptr), PENTAD_INVALID_X);
    EXPECT_EQ(pentad_linear(1, x.data(), 31, w.get(), 0, y.data(), 2, nullptr), PENTAD_INVALID_LDX);
    EXPECT_EQ(pentad_linear(1, x.data(), 32, nullptr, 0, y.data(), 2, nullptr), PENTAD_INVALID_WEIGHTS);
    EXPECT_EQ(pentad_linear(1, x.data(), 32, w.get(), 2, y.data(), 2, nullptr), PENTAD_INVALID_ACTIVATIONS);
    EXPECT_EQ(pentad_linear(1, x.data(), 32, w.get(), 0, x.data(), 2, nullptr), PENTAD_INVALID_Y);
    EXPECT_EQ(pentad_linear(1, x.data(), 32, w.get(), 0, y.data(), 1, nullptr), PENTAD_INVALID_LDY);
    struct later_options {
        pentad_linear_options known;
        std::int64_t unknown;
    };
    const auto expect = [&](pentad_status number, const std::function<void(later_options&)>& spoil) {
        later_options options = {default_options(), 0};
        options.known.size = sizeof options;
        spoil(options);
        EXPECT_EQ(
            pentad_linear(number == PENTAD_OK ? 0 : 1, x.data(), 32, w.get(), 0, y.data(), 2, &options.known),
            number);
    };
    expect(PENTAD_OK, [](auto&) {});
    expect(PENTAD_INVALID_STRUCT_SIZE, [](auto& o) { o.unknown = 1; });
    expect(PENTAD_INVALID_STRUCT_SIZE, [](auto& o) { o.known.size = 0; });
    expect(PENTAD_INVALID_EPILOGUE, [](auto& o) { o.known.activation = 9; });
    expect(PENTAD_INVALID_EPILOGUE, [](auto& o) { o.known.clamps = 1, o.known.low = 1; });
    expect(PENTAD_INVALID_EPILOGUE, [&](auto& o) { o.known.bias = y.data(); });
    expect(PENTAD_INVALID_UP, [&](auto& o) { o.known.up = other.get(); });
    expect(PENTAD_INVALID_UP, [&](auto& o) { o.known.up_bias = x.data(); });
    expect(PENTAD_INVALID_OUTPUT_FORMAT, [](auto& o) { o.known.output_format = PENTAD_Q4_0; });
    expect(PENTAD_INVALID_MAX_THREADS, [](auto& o) { o.known.max_threads = -1; });

    const weights in_cpp = packed_for_cpp(source);
    const auto message_of = [&](const auto& weights_or_pair, index_t inputs) {
        status outcome;
        linear(row_major(x.data(), 1, inputs), weights_or_pair, row_major(y.data(), 1, 2), activations::exact,
               {.status = &outcome});
        return std::string(outcome.message);
    };
    EXPECT_TRUE(message_of(in_cpp, 31).starts_with("x.cols is 31"));
    EXPECT_TRUE(message_of(weights(), 32).starts_with("w is empty"));
    EXPECT_TRUE(message_of(gated{in_cpp, weights()}, 32).starts_with("up is empty"));
    EXPECT_TRUE(message_of(gated{in_cpp, in_cpp, x}, 32).starts_with("up_bias.size is 32"));
    EXPECT_EQ(y, std::vector<float>(2, 7));
}

}  // namespace
}  // namespace pentad::test
