// Every operation of the C++ and C interfaces gives the right result.
#include <cmath>
#include <limits>
#include <vector>

#include <gtest/gtest.h>
#include <pentad/pentad.h>

#include <pentad/pentad.hpp>

#include "frame/api/internal.hpp"
#include "frame/api/unchecked.hpp"
#include "testsuite/api/cases.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/support/reference.hpp"

namespace pentad::test {
namespace {

template <class T>
void call_by_name(const request<T>& r) {
    const triangular_view<const T> a = {r.a, r.half, r.unit_diagonal};
    const triangular_view<T> c = {r.c, r.half};
    const bool left = r.side == side::left;
    switch (r.op) {
        case operation::gemm: return gemm(r.alpha, r.a, r.b, r.beta, r.c);
        case operation::gemmt: return gemmt(r.alpha, r.a, r.b, r.beta, c);
        case operation::symm:
            return left ? symm(r.alpha, a, r.b, r.beta, r.c) : symm(r.alpha, r.b, a, r.beta, r.c);
        case operation::hemm:
            return left ? hemm(r.alpha, a, r.b, r.beta, r.c) : hemm(r.alpha, r.b, a, r.beta, r.c);
        case operation::syrk: return syrk(r.alpha, r.a, r.beta, c);
        case operation::herk: return herk(std::real(r.alpha), r.a, std::real(r.beta), c);
        case operation::syr2k: return syr2k(r.alpha, r.a, r.b, r.beta, c);
        case operation::her2k: return her2k(r.alpha, r.a, r.b, std::real(r.beta), c);
        case operation::trmm: return left ? trmm(r.alpha, a, r.c) : trmm(r.alpha, r.c, a);
        case operation::trsm: return left ? trsm(r.alpha, a, r.c) : trsm(r.alpha, r.c, a);
    }
}

TEST(operations, each_matches_the_reference_for_any_strides) {
    random_source random(1);
    for_each_blas_type([&]<class T>(T, char prefix) {
        for (const auto [op, name] : all_operations) {
            for (int trial = 0; trial < 40; ++trial) {
                const level3_case<T> x(op, storage::any, 70, random);
                call_by_name(x.as_request());
                ASSERT_EQ(x.check(), "") << prefix << name;
            }
        }
    });
}

TEST(operations, the_short_cut_from_blas_gives_the_bits_of_a_plan) {
    random_source random(6);
    for_each_blas_type([&]<class T>(T, char prefix) {
        for (const auto [op, name] : all_operations) {
            for (int trial = 0; trial < 20; ++trial) {
                random_source twin = random;
                const level3_case<T> x(op, storage::any, 40, random);
                const level3_case<T> y(op, storage::any, 40, twin);
                const context planned = detail::make_context(detail::config_of({}), {.all_threads = true}, 1);
                perform(x.as_request(), {.context = &planned});
                detail::unchecked::perform(y.as_request());
                ASSERT_EQ(y.check(), "") << prefix << name;
                if (y.alpha == T{}) continue;  // BLAS may then return at once
                ASSERT_EQ(check_same_bits(x.c->values(), y.c->values()), "") << prefix << x.text();
            }
        }
    });
}

TEST(operations, the_short_cuts_of_thin_products_give_the_bits_of_a_plan) {
    random_source random(7);
    const context planned = detail::make_context(detail::config_of({}), {.all_threads = true}, 1);
    for_each_blas_type([&]<class T>(T, char prefix) {
        for (int trial = 0; trial < 300; ++trial) {
            const index_t m = random.size_up_to(60);
            const index_t n = random.size_up_to(trial % 2 == 0 ? 4 : 30);
            const index_t k = random.size_up_to(600);
            std::vector<T> values((m + n) * k);
            for (T& x : values) x = T(1) / T(static_cast<float>(random.between(3, 99)));
            const auto stored = [&](const T* data, index_t rows, index_t cols) {
                return random.one_in(2) ? col_major(data, rows, cols) : row_major(data, rows, cols);
            };
            const auto a = stored(values.data(), m, k);
            const auto b = stored(values.data() + m * k, k, n);
            std::vector<T> expected(m * n, T(1));
            std::vector<T> c = expected;
            gemm(T(3), a, b, T(7), col_major(expected.data(), m, n), {.context = &planned});
            gemm(T(3), a, b, T(7), col_major(c.data(), m, n));
            ASSERT_EQ(c, expected) << prefix << ' ' << m << " x " << n << " x " << k;
        }
    });
}

TEST(views, an_ld_below_the_width_is_a_sliding_window) {
    for (const index_t length : {20, 3000}) {
        for (const index_t step : {1, 2}) {
            for (const index_t filters : {1, 3, 40}) {
                const index_t width = length / 10;
                const index_t windows = (length - width) / step + 1;
                // Small integers, so that every order of summation is exact.
                std::vector<float> x(length);
                std::vector<float> taps(width * filters);
                for (index_t i = 0; i < length; ++i) x[i] = static_cast<float>(i * i % 7);
                for (index_t i = 0; i < width * filters; ++i) taps[i] = static_cast<float>(i % 11 - 5);
                std::vector<float> expected(windows * filters);
                for (index_t at = 0; at < windows * filters; ++at) {
                    for (index_t p = 0; p < width; ++p)
                        expected[at] += x[at % windows * step + p] * taps[at / windows * width + p];
                }
                std::vector<float> y(expected.size());
                gemm(1.0F, row_major(x.data(), windows, width, step), col_major(taps.data(), width, filters),
                     0.0F, col_major(y.data(), windows, filters));
                ASSERT_EQ(y, expected) << length << " by steps of " << step << ", " << filters << " filters";
            }
        }
    }
}

TEST(operations, a_plan_gives_the_bits_of_gemm_at_any_address) {
    random_source random(2);
    for_each_blas_type([&]<class T>(T, char prefix) {
        for (int trial = 0; trial < 60; ++trial) {
            random_source twin = random;
            const level3_case<T> x(operation::gemm, storage::any, 100, random);
            const level3_case<T> y(operation::gemm, storage::any, 100, twin);
            const request<T> r = x.as_request();
            const gemm_plan planned(r.a, r.b, r.c);
            gemm(r.alpha, r.a, r.b, r.beta, r.c);
            planned(y.alpha, y.a->data(), y.b->data(), y.beta, y.c->data());
            ASSERT_EQ(check_same_bits(x.c->values(), y.c->values()), "") << prefix << x.text();
        }
    });
}

TEST(operations, the_c_functions_match_the_reference) {
    random_source random(3);
    const auto flag = [](char c) {
        return c == 'N' ? PENTAD_NO_TRANS : c == 'T' ? PENTAD_TRANS : PENTAD_CONJ_TRANS;
    };
    const auto test = [&]<class T>(T, auto function, auto pass) {
        for (int trial = 0; trial < 40; ++trial) {
            const bool by_rows = trial % 2 == 0;
            const level3_case<T> x(operation::gemm, by_rows ? storage::blas_rows : storage::blas_columns, 50,
                                   random);
            ASSERT_EQ(function(by_rows ? PENTAD_ROW_MAJOR : PENTAD_COL_MAJOR, flag(x.transa), flag(x.transb),
                               x.m, x.n, x.k, pass(x.alpha), x.a->data(), x.a->ld(), x.b->data(), x.b->ld(),
                               pass(x.beta), x.c->data(), x.c->ld()),
                      PENTAD_OK);
            ASSERT_EQ(x.check(), "");
        }
    };
    const auto by_value = [](auto x) { return x; };
    const auto by_address = [](const auto& x) { return &x; };
    test(float{}, pentad_sgemm, by_value);
    test(double{}, pentad_dgemm, by_value);
    test(cfloat{}, pentad_cgemm, by_address);
    test(cdouble{}, pentad_zgemm, by_address);
}

TEST(operations, what_is_not_read_may_be_null) {
    std::array<double, 4> c = {1, 2, 3, 4};
    const auto out = col_major(c.data(), 2, 2);
    const auto none = [](index_t rows, index_t cols) { return col_major<double>(nullptr, rows, cols); };
    gemm(1, none(2, 0), none(0, 2), 2, out);
    gemm(0, none(2, 3), none(3, 2), 2, out);
    syr2k(0, none(2, 3), none(2, 3), 2, lower(out));
    EXPECT_EQ(c, (std::array<double, 4>{8, 16, 12, 32}));
    gemm(1, none(0, 3), none(3, 2), 0, none(0, 2));
    trsm(1, lower(none(3, 3)), none(3, 0));
    trsm(0, lower(none(2, 2)), out);
    EXPECT_EQ(c, (std::array<double, 4>{}));
}

struct like_eigen {
    float* first;
    float* data() const { return first; }
    static long rows() { return 2; }
    static long cols() { return 3; }
    static long rowStride() { return 1; }
    static long colStride() { return 4; }
};

struct like_mdspan {
    using element_type = const float;
    using reference = const float&;
    const float* first;
    static constexpr std::size_t rank() { return 2; }
    static constexpr bool is_always_strided() { return true; }
    const float* data_handle() const { return first; }
    static std::size_t extent(std::size_t axis) { return axis == 0 ? 3 : 2; }
    static std::size_t stride(std::size_t axis) { return axis == 0 ? 2 : 1; }
};

TEST(views, view_of_adapts_by_members) {
    std::array<float, 12> x = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    std::array<float, 4> c = {};
    gemm(1, view_of(like_eigen{x.data()}), view_of(like_mdspan{x.data()}), 0, row_major(c.data(), 2, 2));
    EXPECT_EQ(c, (std::array<float, 4>{61, 76, 70, 88}));
}

TEST(views, bfloat16_rounds_to_nearest_even_and_keeps_nan) {
    const auto rounded = [](std::uint32_t bits) { return to_bfloat16(std::bit_cast<float>(bits)).bits; };
    EXPECT_EQ(rounded(0x3f808000), 0x3f80);
    EXPECT_EQ(rounded(0x3f818000), 0x3f82);
    EXPECT_EQ(rounded(0x3f808001), 0x3f81);
    EXPECT_EQ(rounded(0x7f7fffff), 0x7f80);
    EXPECT_EQ(rounded(0xff800000), 0xff80);
    EXPECT_EQ(rounded(0x7f800001), 0x7fc0);
    EXPECT_EQ(to_float({0xc040}), -3.0F);
}

int kernel_calls = 0;

void counted_tile(const tile_args<double>& t, const auxinfo_t& /*next*/) {
    ++kernel_calls;
    for (index_t j = 0; j < t.n; ++j) {
        for (index_t i = 0; i < t.m; ++i) {
            double sum = 0;
            for (index_t p = 0; p < t.k; ++p) sum = std::fma(t.a[p * 3 + i], t.b[p * 5 + j], sum);
            double& c = t.c[i + j * t.ldc];
            c = std::fma(t.alpha, sum, t.beta == 0 ? 0 : t.beta * c);
        }
    }
}

TEST(contexts, a_kernel_of_the_program_runs_every_operation) {
    static constexpr gemm_kernel<double> kernel = {.name = "counted", .mr = 3, .nr = 5, .run = counted_tile};
    const context own({.blocks = {.kc = 16}, .dgemm_kernel = &kernel});
    random_source random(4);
    for (const auto [op, name] : all_operations) {
        for (int trial = 0; trial < 5; ++trial) {
            const level3_case<double> x(op, storage::any, 60, random);
            perform(x.as_request(), {.max_threads = 1, .context = &own});
            ASSERT_EQ(x.check(), "") << name;
        }
    }
    EXPECT_GT(kernel_calls, 0);
    const auto square = col_major<double>(nullptr, 200, 200);
    const explanation said = explain(square, square, square, {.context = &own});
    EXPECT_EQ(said.kernel, "counted");
    EXPECT_EQ(said.blocks.kc, 16);
}

TEST(contexts, portable_bits_follow_the_documented_order) {
    random_source random(5);
    const context portable({.portable_bits = true});
    const auto a = random_dense<float>(3, 700, random);
    const auto b = random_dense<float>(700, 5, random);
    const auto c = random_dense<float>(3, 5, random);
    const matrix<float> stored_c(c);
    gemm(0.3F, view(matrix<float>(a, {.row_major = true})), view(matrix<float>(b)), 0.7F, view(stored_c),
         {.context = &portable});
    EXPECT_EQ(check_same_bits(model_product<float>(0.3F, a, b, 0.7F, c), stored_c.values()), "");
}

template <class R>
void check_quotients(random_source& random) {
    constexpr index_t sides = 67;
    constexpr R infinity = std::numeric_limits<R>::infinity();
    const auto draw = [&] {
        return std::ldexp(static_cast<R>(random.between(-(1 << 30), 1 << 30)) / 3 + R{0.5},
                          static_cast<int>(random.between(-70, 10)));
    };
    for (int round = 0; round < 300; ++round) {
        const R pivot = round == 0 ? 49 : draw();
        std::vector<R> x = {49, 0, -R{0}, infinity, -infinity, pivot, 3 * pivot};
        while (std::ssize(x) < sides) x.push_back(draw());
        std::vector<R> solved = x;
        trsm(1, col_major(solved.data(), sides, 1), upper(col_major(&pivot, 1, 1)));
        for (std::size_t i = 0; i < x.size(); ++i) {
            ASSERT_EQ(solved[i], x[i] / pivot) << x[i] << " / " << pivot;
            ASSERT_EQ(std::signbit(solved[i]), std::signbit(x[i] / pivot)) << x[i] << " / " << pivot;
        }
    }
}

TEST(operations, real_trsm_rounds_each_quotient_as_a_division_does) {
    random_source random(1);
    check_quotients<float>(random);
    check_quotients<double>(random);
}

TEST(contexts, explain_follows_the_size_and_the_thread_limits) {
    const auto square = [](index_t n) { return col_major<float>(nullptr, n, n); };
    const auto large = square(2000);
    set_num_threads(3);
    EXPECT_EQ(pentad_get_num_threads(), 3);
    EXPECT_EQ(explain(large, large, large).threads, 3);
    EXPECT_EQ(explain(large, large, large, {.max_threads = 2}).threads, 2);
    EXPECT_EQ(explain(large, large, large, {.max_threads = 9}).threads, 3);
    EXPECT_EQ(explain(square(4), square(4), square(4)).threads, 1);
    pentad_set_num_threads(0);

    const explanation said = explain(large, large, large);
    EXPECT_EQ(said.provider, "pentad");
    EXPECT_EQ(said.path, "packed");
    EXPECT_EQ(said.config, detail::config_of({}).name);
    EXPECT_NE(to_string(said).find("kernel " + said.kernel), std::string::npos);
    EXPECT_EQ(explain(request<float>{.op = operation::trsm, .a = large, .c = large}).path, "triangular");
    for (const operation op : {operation::symm, operation::syrk}) {
        const request<float> small = {.op = op, .a = square(9), .b = square(9), .c = square(9)};
        EXPECT_EQ(explain(small).path, "tiny");
    }
    EXPECT_STREQ(version(), PENTAD_VERSION);
    EXPECT_STREQ(pentad_version(), PENTAD_VERSION);
}

}  // namespace
}  // namespace pentad::test
