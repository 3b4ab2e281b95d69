// The factorisations: their backward error, their bits, and what they make of a matrix that has no factors.
#include "testsuite/factor/trial.hpp"

namespace pentad::test {
namespace {

using enum factor_operation;

template <class T>
struct factorisation : testing::Test {
    using real = detail::real_t<T>;
    using limits = std::numeric_limits<real>;

    random_source random = random_for_this_test();

    index_t size() {
        return random.one_in(3) ? random.size_up_to(20) : random.between(1, is_quick() ? 50 : 110);
    }
    dense<T> any_matrix() {
        const index_t m = size();
        return random_dense<T>(m, random.one_in(2) ? m : size(), random);
    }
    part any_triangle() { return random.pick({part::lower, part::upper}); }

    /// The result must be the same on other threads and at another address.
    factored<T> steadily(factor_operation op, const dense<T>& a, circumstances how,
                         part stored = part::whole) {
        const factored<T> first = factorise(op, a, how, stored);
        how.threads = static_cast<int>(random.between(2, 5));
        how.place = {.pad = random.between(0, 9)};
        EXPECT_TRUE(factorise(op, a, how, stored) == first) << a.m << " x " << a.n << " on " << how.threads;
        return first;
    }

    static dense<T> lower_factor(const factored<T>& result, part stored) {
        return stored == part::lower ? result.a : conjugated(transposed(result.a));
    }

    static dense<T> scaled(dense<T> a, real by) {
        for (T& each : a.values) each *= by;
        return a;
    }
};
TYPED_TEST_SUITE(factorisation, blas_types, );

TYPED_TEST(factorisation, lu_is_backward_stable) {
    for_many_circumstances(120, this->random, [&](const circumstances& how) {
        const auto a = this->any_matrix();
        const auto result = this->steadily(getrf, a, how);
        EXPECT_EQ(result.info, 0);
        EXPECT_EQ(check_lu(a, result.a, result.pivots), "") << a.m << " x " << a.n;
    });
}

TYPED_TEST(factorisation, cholesky_is_backward_stable) {
    for_many_circumstances(90, this->random, [&](const circumstances& how) {
        const auto a = random_definite<TypeParam>(this->size(), this->random);
        const part stored = this->any_triangle();
        const auto result = this->steadily(potrf, a, how, stored);
        EXPECT_EQ(result.info, 0);
        EXPECT_EQ(check_cholesky(a, this->lower_factor(result, stored), a.n), "") << a.n;
    });
}

TYPED_TEST(factorisation, qr_is_backward_stable) {
    for_many_circumstances(90, this->random, [&](const circumstances& how) {
        const auto a = this->any_matrix();
        const auto result = this->steadily(geqrf, a, how);
        EXPECT_EQ(check_qr(a, result.a, result.tau), "") << a.m << " x " << a.n;
    });
}

TYPED_TEST(factorisation, large_and_tall_matrices_keep_their_bits_on_threads) {
    if (effort() < 1) GTEST_SKIP() << "it is slow, and the small cases take the same branches";
    const circumstances usual = {detail::automatic_config()};
    for (const auto& [m, n] : {std::pair{420, 420}, {9000, 21}, {30, 5000}}) {
        const auto a = random_dense<TypeParam>(m, n, this->random);
        const auto lu = this->steadily(getrf, a, usual);
        const auto qr = this->steadily(geqrf, a, usual);
        if (m == n) continue;
        EXPECT_EQ(check_lu(a, lu.a, lu.pivots), "");
        EXPECT_EQ(check_qr(a, qr.a, qr.tau), "");
    }
    for (const part stored : {part::lower, part::upper})
        EXPECT_EQ(this->steadily(potrf, random_definite<TypeParam>(500, this->random), usual, stored).info,
                  0);
}

TYPED_TEST(factorisation, lu_takes_the_first_of_equal_pivots) {
    for_many_circumstances(60, this->random, [&](const circumstances& how) {
        auto a = this->scaled(this->any_matrix(), 0.25);
        const index_t first = this->random.between(0, a.m - 1);
        for (index_t i = first; i < a.m; i += this->random.between(1, 9)) a(i, 0) = i % 2 == 0 ? 1 : -1;
        EXPECT_EQ(factorise(getrf, a, how).pivots[0], first);
    });
}

TYPED_TEST(factorisation, lu_names_the_first_zero_pivot_and_goes_on) {
    for_many_circumstances(60, this->random, [&](const circumstances& how) {
        auto a = this->any_matrix();
        const index_t first = this->random.between(0, std::min(a.m, a.n) - 1);
        for (const index_t j : {first, this->random.between(first, a.n - 1)})
            std::fill_n(&a(0, j), a.m, TypeParam{});
        const auto result = this->steadily(getrf, a, how);
        EXPECT_EQ(result.info, first + 1);
        EXPECT_EQ(check_lu(a, result.a, result.pivots), "");
    });
}

TYPED_TEST(factorisation, cholesky_names_the_first_block_that_is_not_definite) {
    using real = TestFixture::real;
    for_many_circumstances(60, this->random, [&](const circumstances& how) {
        auto a = random_definite<TypeParam>(this->size(), this->random);
        const index_t bad = this->random.between(0, a.n - 1);
        a(bad, bad) = this->random.template pick<real>({0, -1, -INFINITY, NAN});
        const part stored = this->any_triangle();
        const auto result = this->steadily(potrf, a, how, stored);
        EXPECT_EQ(result.info, bad + 1);
        EXPECT_EQ(check_cholesky(a, this->lower_factor(result, stored), bad), "");
    });
}

TYPED_TEST(factorisation, nan_and_inf_stay_within_the_matrix_and_show_in_it) {
    using real = TestFixture::real;
    for_many_circumstances(40, this->random, [&](circumstances how) {
        how.threads = static_cast<int>(this->random.between(1, 3));
        auto a = this->any_matrix();
        for (index_t count = this->random.size_up_to(a.m * a.n); count > 0; --count)
            a.values[this->random.between(0, a.m * a.n - 1)] =
                this->random.template pick<real>({NAN, INFINITY, -INFINITY});
        for (const factor_operation op : {getrf, geqrf}) {
            const auto result = factorise(op, a, how);
            EXPECT_FALSE(
                std::ranges::all_of(result.a.values, [](TypeParam x) { return std::isfinite(std::abs(x)); }));
            for (index_t i = 0; i < std::ssize(result.pivots); ++i)
                EXPECT_TRUE(result.pivots[i] >= i && result.pivots[i] < a.m);
        }
    });
}

/// A column of extreme size has a pivot or a norm whose reciprocal is out of range.
TYPED_TEST(factorisation, the_scale_of_a_column_changes_no_multiplier_and_no_reflector) {
    using real = TestFixture::real;
    using limits = TestFixture::limits;
    for_many_circumstances(40, this->random, [&](const circumstances& how) {
        const auto small_integer = [&](index_t, index_t) {
            const TypeParam x = this->random.template value<TypeParam>() * real{8};
            if constexpr (detail::is_complex<TypeParam>)
                return TypeParam{std::ceil(x.real()), std::ceil(x.imag())};
            else return std::ceil(x);
        };
        auto a = tabulate<TypeParam>(this->size() + 1, 1, small_integer);
        a(1, 0) = 9;
        const real scale = this->random.template pick<real>(
            {limits::denorm_min(), limits::min(), std::ldexp(real{1}, limits::max_exponent - 8)});
        for (const factor_operation op : {getrf, geqrf}) {
            const auto plain = factorise(op, a, how);
            const auto extreme = factorise(op, this->scaled(a, scale), how);
            EXPECT_EQ(extreme.pivots, plain.pivots);
            for (index_t i = 1; i < a.m; ++i)
                EXPECT_LE(std::abs(extreme.a(i, 0) - plain.a(i, 0)), 8 * limits::epsilon()) << scale;
            if (op == geqrf) {
                EXPECT_LE(std::abs(extreme.tau(0, 0) - plain.tau(0, 0)), 8 * limits::epsilon()) << scale;
            }
        }
    });
}

TYPED_TEST(factorisation, qr_leaves_a_real_triangle_as_it_is) {
    for_many_circumstances(12, this->random, [&](const circumstances& how) {
        auto a = this->any_matrix();
        for (index_t j = 0; j < std::min(a.m, a.n); ++j) {
            a(j, j) = std::real(a(j, j));
            std::fill(&a(j, j) + 1, &a(0, j) + a.m, TypeParam{});
        }
        const auto result = factorise(geqrf, a, how);
        EXPECT_EQ(result.a.values, a.values);
        EXPECT_EQ(result.tau.values, std::vector<TypeParam>(result.tau.m));
    });
}

}  // namespace
}  // namespace pentad::test
