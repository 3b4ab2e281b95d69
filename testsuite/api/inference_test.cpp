// Packed operands, epilogues, batches and the low-precision types.
#include <gtest/gtest.h>

#include <cfenv>
#include <pentad/pentad.hpp>

#include "frame/api/internal.hpp"
#include "frame/api/packed.hpp"
#include "testsuite/api/cases.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/support/reference.hpp"

namespace pentad::test {
namespace {

/// Either the usual context, or one with several blocks in every loop and three threads.
context random_context(random_source& random) {
    if (random.one_in(2)) return {};
    const context small({.blocks = {.mc = 24, .kc = 16, .nc = 24}});
    return detail::make_context(detail::config_of(small), {.all_threads = true}, 3);
}

template <class T>
matrix<T> random_matrix(index_t m, index_t n, bool is_output, random_source& random) {
    return matrix<T>(random_dense<T>(m, n, random), random_layout(random, is_output));
}

/// The operands of a product, with random sizes and layouts, in a random context.
template <class A, class B, class C>
struct random_product {
    explicit random_product(random_source& random)
        : m(random.size_up_to(90)),
          n(random.size_up_to(90)),
          k(random.size_up_to(90)),
          a(random_matrix<A>(m, k, false, random)),
          b(random_matrix<B>(k, n, false, random)),
          c(random_matrix<C>(m, n, true, random)),
          before(c.values()),
          where(random_context(random)),
          form(random.between(0, 4)) {}

    /// By one of the ways to say it: plain, packed on either side, or planned.
    template <class Left, class Right, class Result>
    void multiply(scalar_t<C> alpha, const Left& left, const Right& right, scalar_t<C> beta,
                  const Result& result) const {
        const options how = {.context = &where};
        if (form == 0) gemm(alpha, left, right, beta, result, how);
        if (form == 1) gemm(alpha, pack_left(left, how), right, beta, result, how);
        if (form == 2) gemm(alpha, left, pack_right(right, how), beta, result, how);
        if (form == 3) gemm_plan(left, right, result, how)(alpha, a.data(), b.data(), beta, c.data());
        if (form == 4) {
            const gemm_plan outlives_operand(left, pack_right(right, how), result, how);
            outlives_operand(alpha, a.data(), nullptr, beta, c.data());
        }
        EXPECT_TRUE(c.gaps_intact());
    }

    std::string text() const { return testing::PrintToString(std::array{m, n, k, form}); }

    index_t m, n, k;
    matrix<A> a;
    matrix<B> b;
    matrix<C> c;
    dense<C> before;
    context where;
    index_t form;
};

template <class T>
std::vector<T> random_or_empty(index_t size, random_source& random) {
    return random_dense<T>(random.one_in(3) ? 0 : size, 1, random).values;
}

template <class T>
T element_or(const std::vector<T>& values, index_t i, std::type_identity_t<T> absent) {
    return values.empty() ? absent : values.data()[i];
}

double activated(double x, activation function, const interval& clamp) {
    if (function == relu) x = std::max(x, 0.0);
    if (function == gelu) x *= std::erfc(-x / std::sqrt(2.0)) / 2;
    if (function == silu) x /= 1 + std::exp(-x);
    return std::clamp(x, clamp.low, clamp.high);
}

TEST(packed, either_side_matches_the_reference) {
    random_source random(1);
    for_each_blas_type([&]<class T>(T, char prefix) {
        for (int trial = 0; trial < 40; ++trial) {
            const random_product<T, T, T> x(random);
            const T alpha = random.value<T>();
            const T beta = random.pick<T>({0, random.value<T>()});
            x.multiply(alpha, conjugated(view(x.a)), view(x.b), beta, view(x.c));
            ASSERT_EQ(
                check_product(alpha, conjugated(x.a.values()), x.b.values(), beta, x.before, x.c.values()),
                "")
                << prefix << x.text();
        }
    });
}

TEST(packed, owns_its_elements) {
    std::array<float, 4> b = {1, 2, 3, 4};
    const packed<float> weights = pack_right(row_major(b.data(), 2, 2));
    b = {0, 1, 1, 0};
    std::array<float, 4> c = {};
    gemm(1, row_major(b.data(), 2, 2), weights, 0, row_major(c.data(), 2, 2));
    EXPECT_EQ(c, (std::array<float, 4>{3, 4, 1, 2}));
    gemm(1, row_major(b.data(), 2, 0), pack_right(row_major(b.data(), 0, 2)), 2, row_major(c.data(), 2, 2));
    EXPECT_EQ(c, (std::array<float, 4>{6, 8, 2, 4}));
}

template <class T, class C>
void test_narrow_weights(index_t k, index_t n, random_source& random) {
    const dense<T> x = random_dense<T>(2, k, random), w = random_dense<T>(k, n, random);
    const auto weights = pack_right(col_major(w.values.data(), k, n));
    const auto taken = static_cast<double>(as_input(weights).packed->bytes);
    EXPECT_LE(taken, 2.25 * static_cast<double>(w.values.size() * sizeof(T)) + 65536) << k << " x " << n;

    dense<C> y(2, n), plain(2, n);
    gemm(1, col_major(x.values.data(), 2, k), weights, 0, col_major(y.values.data(), 2, n));
    if constexpr (std::is_same_v<T, float>) {
        EXPECT_EQ(check_product(1.0F, x, w, 0.0F, plain, y), "");
    } else {
        gemm(1, col_major(x.values.data(), 2, k), col_major(w.values.data(), k, n), 0,
             col_major(plain.values.data(), 2, n));
        EXPECT_EQ(check_same_bits(plain, y), "");
    }
}

TEST(packed, takes_about_twice_its_source_at_most) {
    random_source random(8);
    for (const auto& [k, n] : {std::pair{40'000, 1}, {20'000, 3}, {1, 40'000}}) {
        test_narrow_weights<float, float>(k, n, random);
        test_narrow_weights<std::int8_t, std::int32_t>(k, n, random);
    }
}

TEST(bfloat16, matches_the_reference) {
    random_source random(2);
    for (int trial = 0; trial < 100; ++trial) {
        const random_product<bfloat16, bfloat16, float> x(random);
        const float beta = random.pick({0.0F, 0.5F});
        x.multiply(1.5F, view(x.a), view(x.b), beta, view(x.c));
        ASSERT_EQ(
            check_product(1.5, widened(x.a.values()), widened(x.b.values()), beta, x.before, x.c.values()),
            "")
            << x.text();
    }
}

template <class T>
void test_narrow_output(random_source& random, T (*narrow)(float) noexcept, float (*widen)(T) noexcept) {
    for (int trial = 0; trial < 60; ++trial) {
        const random_product<T, T, T> x(random);
        const auto bias = random_or_empty<float>(x.n, random);
        const float alpha = random.pick({0.0F, 1.0F, 1.5F}), beta = random.pick({0.0F, 0.5F});
        x.multiply(alpha, view(x.a), view(x.b), beta, fused(view(x.c), {.bias = bias}));
        const dense<float> a = widened(x.a.values()), b = widened(x.b.values()), before = widened(x.before);
        for (index_t j = 0; j < x.n; ++j) {
            for (index_t i = 0; i < x.m; ++i) {
                double sum = (beta == 0 ? 0 : beta * before(i, j)) + element_or(bias, j, 0);
                for (index_t p = 0; p < x.k; ++p) sum += double{alpha} * a(i, p) * b(p, j);
                // The sums are floats, and are rounded once.
                const double slack = static_cast<double>((x.k + 4) * (2 * x.k + 2)) * 0x1p-24;
                ASSERT_GE(widen(x.c(i, j)), widen(narrow(static_cast<float>(sum - slack)))) << x.text();
                ASSERT_LE(widen(x.c(i, j)), widen(narrow(static_cast<float>(sum + slack)))) << x.text();
            }
        }
        ASSERT_TRUE(x.c.gaps_intact()) << x.text();
    }
}

TEST(narrow_floats, may_be_the_output_too) {
    random_source random(11);
    test_narrow_output(random, to_bfloat16, to_float);
    test_narrow_output(random, to_float16, from_float16);
}

TEST(narrow_floats, float16_converts_exactly_and_rounds_to_nearest_even) {
    for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
        const auto value = [](int x) {
            return x < 1024 ? std::ldexp(x, -24) : std::ldexp(1024 + x % 1024, x / 1024 - 25);
        };
        const auto halfway = static_cast<float>((value(bits) + value(bits + 1)) / 2);
        ASSERT_EQ(from_float16({bits}), value(bits));
        ASSERT_EQ(to_float16(-std::nextafter(halfway, 0.0F)).bits, bits | 0x8000U);
        ASSERT_EQ(to_float16(halfway).bits, bits + bits % 2);
        ASSERT_EQ(to_float16(std::nextafter(halfway, 1e9F)).bits, bits + 1);
    }
    EXPECT_EQ(from_float16(to_float16(-1e30F)), -INFINITY);
    EXPECT_TRUE(std::isnan(from_float16(to_float16(std::bit_cast<float>(0x7f800001U)))));
}

template <class T>
void test_silu() {
    std::vector<T> x = {INFINITY, -INFINITY, NAN, 0, -1e30F};
    for (int step = -12000; step < 12000; ++step) x.push_back(static_cast<T>(step) / 111);
    std::vector<T> y = x;
    const matrix_view<const T> none = {nullptr, std::ssize(x), 0};
    gemm(0, none, matrix_view<const T>{nullptr, 0, 1}, 1,
         fused(col_major(y.data(), std::ssize(y), 1), {.activation = silu}));
    EXPECT_TRUE(y[0] == INFINITY && y[1] == 0 && std::isnan(y[2]));
    for (std::size_t i = 3; i < x.size(); ++i) {
        const long double exact = x[i] / (1 + std::exp(-static_cast<long double>(x[i])));
        ASSERT_LE(std::abs(y[i] - exact), 4 * std::numeric_limits<T>::epsilon() * std::abs(x[i])) << x[i];
    }
}

TEST(epilogues, silu_is_within_its_bound) {
    test_silu<float>();
    test_silu<double>();
}

// The callback marks each element, so a tile that is missed or finished twice is far out.
template <class In, class T>
void test_epilogues(random_source& random) {
    for (int trial = 0; trial < 80; ++trial) {
        random_source twin = random;
        const random_product<In, In, T> x(random);
        const random_product<In, In, T> plain(twin);
        const auto bias = random_or_empty<T>(x.n, random);
        const auto row_bias = random_or_empty<T>(x.m, random);
        epilogue<T> steps = {.bias = bias, .row_bias = row_bias};
        if (!detail::is_complex<T>) steps.activation = random.pick({activation::none, relu, gelu, silu});
        if (!detail::is_complex<T> && random.one_in(2)) steps.clamp = {-0.125, 1.5};
        const auto mark = [](index_t i, index_t j) {
            return static_cast<T>(static_cast<float>(1 + (i + 3 * j) % 7));
        };
        if (random.one_in(2)) {
            steps.on_tile = [&](matrix_view<T> tile, index_t row, index_t col) {
                for (index_t j = 0; j < tile.cols; ++j) {
                    for (index_t i = 0; i < tile.rows; ++i) tile(i, j) += mark(row + i, col + j);
                }
            };
        }
        const T alpha = random.pick<T>({0, 1, 1, 0.5});
        x.multiply(alpha, view(x.a), view(x.b), 0.25, fused(view(x.c), steps));
        plain.multiply(alpha, view(plain.a), view(plain.b), 0.25, view(plain.c));

        // The two products may sum in different orders.
        const double tolerance =
            8 * static_cast<double>(x.k + 16) * std::numeric_limits<detail::real_t<T>>::epsilon();
        for (index_t j = 0; j < x.n; ++j) {
            for (index_t i = 0; i < x.m; ++i) {
                cdouble expected = plain.c(i, j) + element_or(bias, j, 0) + element_or(row_bias, i, 0);
                expected.real(activated(expected.real(), steps.activation, steps.clamp));
                if (steps.on_tile) expected += mark(i, j);
                ASSERT_LE(std::abs(cdouble(x.c(i, j)) - expected), tolerance) << x.text() << i << ", " << j;
            }
        }
    }
}

TEST(epilogues, are_applied_once_to_each_element) {
    random_source random(3);
    test_epilogues<float, float>(random);
    test_epilogues<double, double>(random);
    test_epilogues<cfloat, cfloat>(random);
    test_epilogues<bfloat16, float>(random);
    test_epilogues<float16, float>(random);
}

TEST(epilogues, an_exception_of_the_callback_reaches_the_caller) {
    random_source random(4);
    const epilogue<float> steps = {.on_tile = [](auto, auto, auto) { throw std::domain_error("no good"); }};
    for (int trial = 0; trial < 10; ++trial) {
        const random_product<float, float, float> x(random);
        EXPECT_THROW(x.multiply(1, view(x.a), view(x.b), 0, fused(view(x.c), steps)), std::domain_error);
        status outcome;
        gemm(1, view(x.a), view(x.b), 0, fused(view(x.c), steps), {.status = &outcome});
        EXPECT_EQ(outcome.code, errc::callback_failed);
        EXPECT_STREQ(outcome.message, "a callback threw: no good");
    }
}

template <class A, class B>
void test_integer_sums(random_source& random) {
    for (int trial = 0; trial < 60; ++trial) {
        const random_product<A, B, std::int32_t> x(random);
        const std::int32_t a_zero = random.pick<A>({0, random.value<A>()});
        const std::int32_t b_zero = random.pick<B>({0, random.value<B>()});
        const std::int32_t alpha = random.pick({1, 1, 1, 0, -3});
        const std::int32_t beta = random.pick({0, 1, 1, 5});
        const auto bias = random_or_empty<std::int32_t>(x.n, random);
        const auto row_bias = random_or_empty<std::int32_t>(x.m, random);
        const auto a = quantized(view(x.a), a_zero);
        const auto b = quantized(view(x.b), b_zero);
        const bool fuses = random.one_in(3);
        if (fuses) {
            x.multiply(alpha, a, b, beta,
                       fused(view(x.c),
                             {.bias = bias, .row_bias = row_bias, .activation = relu, .clamp = {-5, 2e9}}));
        } else {
            x.multiply(alpha, a, b, beta, view(x.c));
        }
        const auto sums =
            integer_product(centred(x.a.values(), a_zero), centred(x.b.values(), b_zero), {x.m, x.n});
        const auto expected = tabulate<std::int32_t>(x.m, x.n, [&](index_t i, index_t j) {
            const index_t value = index_t{alpha} * sums(i, j) + index_t{beta} * x.before(i, j);
            if (!fuses) return static_cast<std::int32_t>(value);
            const index_t biased = value + element_or(bias, j, 0) + element_or(row_bias, i, 0);
            return std::clamp(static_cast<std::int32_t>(biased), 0, 2'000'000'000);
        });
        ASSERT_EQ(check_same_bits(expected, x.c.values()), "") << x.text();
    }
}

TEST(int8, sums_are_exact) {
    random_source random(5);
    test_integer_sums<std::uint8_t, std::int8_t>(random);
    test_integer_sums<std::int8_t, std::int8_t>(random);
    test_integer_sums<std::int8_t, std::uint8_t>(random);
}

TEST(int8, the_extremes_are_exact_and_overflow_wraps) {
    for (const index_t k : {2, 64, 33025, 70001}) {
        for (const auto [a_value, a_zero, b_value, b_zero] :
             {std::array{255, 0, -128, 0}, {255, 0, 127, 0}, {255, 0, -128, 127}, {0, 255, -128, 127}}) {
            const dense<std::uint8_t> a(5, k, static_cast<std::uint8_t>(a_value));
            const dense<std::int8_t> b(k, 19, static_cast<std::int8_t>(b_value));
            dense<std::int32_t> c(5, 19);
            gemm(1, quantized(row_major(a.values.data(), 5, k), a_zero),
                 quantized(row_major(b.values.data(), k, 19), b_zero), 0, row_major(c.values.data(), 5, 19));
            const auto expected = static_cast<std::int32_t>(k * (a_value - a_zero) * (b_value - b_zero));
            EXPECT_EQ(check_same_bits(dense<std::int32_t>(5, 19, expected), c), "") << k;
        }
    }
}

template <class C>
void test_scaled_sums(random_source& random) {
    constexpr bool requantises = sizeof(C) == 1;
    for (int trial = 0; trial < 60; ++trial) {
        const random_product<std::uint8_t, std::int8_t, C> x(random);
        const auto scale = random_or_empty<float>(x.n, random);
        const auto row_scale = random_or_empty<float>(x.m, random);
        const auto bias = random_or_empty<float>(x.n, random);
        const auto row_bias = random_or_empty<float>(x.m, random);
        const epilogue<float> steps = {scale,
                                       row_scale,
                                       bias,
                                       row_bias,
                                       random.pick({activation::none, relu, gelu}),
                                       {-3, 4},
                                       {},
                                       requantises ? 0.02F : 1};
        const float beta = random.pick({0.0F, 0.5F});
        matrix_view<C> c = view(x.c);
        c.zero_point = requantises ? 7 : 0;
        x.multiply(0x1p-14F, quantized(view(x.a), 128), view(x.b), beta, fused(c, steps));

        const auto sums = integer_product(centred(x.a.values(), 128), centred(x.b.values(), 0), {x.m, x.n});
        for (index_t j = 0; j < x.n; ++j) {
            for (index_t i = 0; i < x.m; ++i) {
                double value = 0x1p-14 * sums(i, j) * element_or(scale, j, 1) * element_or(row_scale, i, 1);
                value += beta * (static_cast<double>(x.before(i, j)) - c.zero_point) * steps.output_scale;
                value += element_or(bias, j, 0) + element_or(row_bias, i, 0);
                value = activated(value, steps.activation, steps.clamp) / steps.output_scale + c.zero_point;
                value = std::clamp<double>(value, std::numeric_limits<C>::lowest(),
                                           std::numeric_limits<C>::max());
                ASSERT_NEAR(x.c(i, j), value, requantises ? 0.501 : 1e-5) << x.text() << i << ", " << j;
            }
        }
    }
}

TEST(int8, sums_are_scaled_to_float_or_requantised) {
    random_source random(6);
    test_scaled_sums<float>(random);
    test_scaled_sums<std::int8_t>(random);
    test_scaled_sums<std::uint8_t>(random);
}

TEST(int8, requantising_rounds_ties_to_even_and_saturates) {
    const std::array<std::int8_t, 6> a = {1, 3, 5, -3, 127, -128};
    const std::int8_t one = 1;
    std::array<std::int8_t, 6> c = {};
    gemm(0.5F, col_major(a.data(), 6, 1), col_major(&one, 1, 1), 0, quantized(col_major(c.data(), 6, 1), 1));
    EXPECT_EQ(c, (std::array<std::int8_t, 6>{1, 3, 3, -1, 65, -63}));
    gemm(1e30F, col_major(a.data(), 6, 1), col_major(&one, 1, 1), 0, col_major(c.data(), 6, 1));
    EXPECT_EQ(c, (std::array<std::int8_t, 6>{127, 127, 127, -128, 127, -128}));
}

// The items of A and C are blocks of one tall matrix, and those of B of one wide one.
template <class In, class Out>
void test_batches(random_source& random) {
    for (int trial = 0; trial < 50; ++trial) {
        const index_t count = random.between(0, 7);
        const index_t m = random.size_up_to(40);
        const index_t n = random.size_up_to(40);
        const index_t k = random.size_up_to(40);
        const auto a = random_matrix<In>(m * 7, k, false, random);
        const auto b = random_matrix<In>(k, n * 7, false, random);
        random_source twin = random;
        const auto c = random_matrix<Out>(m * 7, n, true, random);
        const auto expected = random_matrix<Out>(m * 7, n, true, twin);
        const auto item = [&](const auto& tall, index_t i) {
            return view(tall).block(i * m, 0, m, tall.cols());
        };
        const auto b_item = [&](index_t i) { return view(b).block(0, i * n, k, n); };
        const auto bias = random_dense<scalar_t<Out>>(n, 1, random).values;
        const context where = random_context(random);
        const options how = {.context = &where};

        const auto all_a = batched(item(a, 0), m * a.rs());
        const auto all_c = batched(item(c, 0), m * c.rs());
        std::vector<In*> b_pointers;
        std::vector<Out*> c_pointers;
        for (index_t i = 0; i < count; ++i) {
            b_pointers.push_back(b_item(i).data);
            c_pointers.push_back(item(c, i).data);
        }
        const int form = trial % 5;
        if (form == 0) gemm_batch(count, 1, all_a, batched(b_item(0), n * b.cs()), 1, all_c, how);
        if (form == 1)
            gemm_batch(count, 1, all_a, batched(b_item(0), b_pointers), 1, batched(item(c, 0), c_pointers),
                       how);
        if (form == 2) gemm_batch(count, 1, all_a, b_item(0), 1, all_c, how);
        if (form == 3) gemm_batch(count, 1, all_a, pack_right(b_item(0), how), 1, all_c, how);
        if (form == 4)
            gemm_batch(count, 1, all_a, batched(b_item(0), 0), 1, fused(all_c, {.bias = bias}), how);
        for (index_t i = 0; i < count; ++i) {
            const epilogue<scalar_t<Out>> steps = {.bias =
                                                       std::span(bias).first(form == 4 ? bias.size() : 0)};
            gemm(1, item(a, i), b_item(form < 2 ? i : 0), 1, fused(item(expected, i), steps), how);
        }

        const double tolerance = sizeof(In) == 1 ? 0 : 1e-4;
        for (index_t j = 0; j < n; ++j) {
            for (index_t i = 0; i < m * 7; ++i) {
                ASSERT_LE(std::abs(cdouble(c(i, j)) - cdouble(expected(i, j))), tolerance)
                    << "trial " << trial;
            }
        }
        ASSERT_TRUE(c.gaps_intact());
    }
}

TEST(batches, equal_their_items_one_by_one) {
    random_source random(7);
    test_batches<float, float>(random);
    test_batches<cdouble, cdouble>(random);
    test_batches<bfloat16, float>(random);
    test_batches<std::int8_t, std::int32_t>(random);
    test_batches<std::uint8_t, float>(random);
}

TEST(requantisation, follows_the_rounding_mode) {
    const std::array<std::int8_t, 4> tenths = {-17, -1, 1, 17};
    const std::int8_t one = 1;
    using bytes = std::array<std::int8_t, 4>;
    for (const auto& [mode, expected] : {std::pair{FE_TONEAREST, bytes{-2, 0, 0, 2}},
                                         {FE_TOWARDZERO, {-1, 0, 0, 1}},
                                         {FE_UPWARD, {-1, 0, 1, 2}},
                                         {FE_DOWNWARD, {-2, -1, 0, 1}}}) {
        bytes c = {};
        std::fesetround(mode);
        gemm(0.1F, col_major(tenths.data(), 4, 1), col_major(&one, 1, 1), 0, col_major(c.data(), 4, 1));
        std::fesetround(FE_TONEAREST);
        EXPECT_EQ(c, expected) << mode;
    }
}

}  // namespace
}  // namespace pentad::test
