// The other tests are only as good as these tools, so show that each can fail.
#include <gtest/gtest.h>

#include <cmath>

#include "testsuite/support/matrix.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/support/reference.hpp"

namespace pentad::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

TEST(support, a_matrix_keeps_its_values_and_notices_a_stray_write) {
    random_source random(1);
    for (int trial = 0; trial < 300; ++trial) {
        layout how = random_layout(random, true);
        how.fenced = random.one_in(4);
        const auto values = random_dense<cfloat>(random.between(1, 9), random.between(1, 9), random);
        const matrix<cfloat> stored(values, how);
        ASSERT_EQ(check_same_bits(values, stored.values()), "");
        ASSERT_EQ(stored(values.m - 1, values.n - 1), values(values.m - 1, values.n - 1));
        ASSERT_TRUE(stored.gaps_intact());
    }
    const matrix<float> padded(dense<float>(3, 2), {.pad = 1});
    padded(3, 0) = 0;
    EXPECT_FALSE(padded.gaps_intact());
}

TEST(support, guard_pages_fault) {
    const auto read = [](const volatile float& x) -> float { return x; };
    const dense<float> values(3, 2);
    EXPECT_DEATH(read(matrix<float>(values)(3, 1)), "");
    EXPECT_DEATH(read(matrix<float>(values, {.at_start = true})(-1, 0)), "");
    EXPECT_DEATH(read(matrix<float>(values, {.fenced = true})(3, 0)), "");
    matrix<float> frozen(values);
    frozen.freeze();
    EXPECT_DEATH(frozen(0, 0) = 1, "");
}

TEST(support, the_reference_accepts_the_model_and_little_more) {
    random_source random(2);
    const auto a = random_dense<cdouble>(4, 9, random), b = random_dense<cdouble>(9, 3, random);
    const auto before = random_dense<cdouble>(4, 3, random);
    const cdouble alpha = {0.7, -0.2}, beta = {-1.3, 0.4};
    auto after = model_product(alpha, a, b, beta, before, 4, true, false);
    EXPECT_EQ(check_product(alpha, conjugated(a), b, beta, before, after), "");
    EXPECT_NE(check_product(alpha, a, b, beta, before, after), "");
    after(3, 2) += cdouble{0, 1e-13};
    EXPECT_NE(check_product(alpha, conjugated(a), b, beta, before, after), "");
}

TEST(support, the_reference_wants_nan_and_inf_where_the_definition_has_them) {
    const dense<double> zero(1, 1, 0), one(1, 1, 1), inf(1, 1, infinity), nan(1, 1, poison<double>());
    EXPECT_EQ(check_product(1, inf, zero, 0, one, nan), "");
    EXPECT_NE(check_product(1, inf, zero, 0, one, zero), "");
    EXPECT_NE(check_product(1, inf, one, 0, one, nan), "");
    EXPECT_EQ(check_product(1, one, one, 0, nan, one), "");
    EXPECT_NE(check_product(0, nan, one, 1, one, nan), "");
}

TEST(support, a_solve_undoes_a_triangular_product) {
    random_source random(3);
    const auto t = random_triangle<double>(5, part::upper, false, random);
    const auto x = random_dense<double>(3, 5, random);
    const auto filled = tabulate<double>(5, 5, [&](index_t i, index_t j) { return i <= j ? t(i, j) : 0; });
    const auto product = model_product(1, x, filled, 0, x);
    EXPECT_EQ(check_trmm(1, {t, part::upper}, x, product), "");
    EXPECT_EQ(check_trsm(1, {t, part::upper}, product, x), "");
    EXPECT_EQ(check_trsm(1, {transposed(t), part::lower, false, true}, transposed(product), transposed(x)),
              "");
    EXPECT_NE(check_trmm(1, {t, part::upper, true}, x, product), "");
    EXPECT_NE(check_trsm(1, {t, part::upper}, x, product), "");
}

}  // namespace
}  // namespace pentad::test
