// <pentad/factor.hpp>.
#include <pentad/pentad.hpp>

#include "testsuite/factor/trial.hpp"

namespace pentad::test {
namespace {

template <class T>
struct factor_api : testing::Test {
    random_source random = random_for_this_test();

    /// Calls body(order, right-hand sides).
    void for_many_sizes(const std::function<void(index_t, index_t)>& body) {
        for (int turn = 0; turn < 3 + 30 * effort(); ++turn)
            body(random.size_up_to(is_quick() ? 40 : 90), random.size_up_to(50));
    }
    matrix<T> anywhere(const dense<T>& values) { return matrix<T>(values, random_layout(random, true)); }
};
TYPED_TEST_SUITE(factor_api, blas_types, );

TYPED_TEST(factor_api, lu_solves_on_either_side_in_any_layout) {
    this->for_many_sizes([&](index_t n, index_t count) {
        const auto a = random_dense<TypeParam>(n, n, this->random);
        const auto b = random_dense<TypeParam>(n, count, this->random);
        auto factors = this->anywhere(a);
        std::vector<index_t> pivots(n);
        ASSERT_EQ(lu_factor(view(factors), pivots), 0);
        EXPECT_TRUE(have_same_bits(factors.values(),
                                   factorise(factor_operation::getrf, a, {detail::automatic_config()}).a));
        factors.freeze();

        const auto x = this->anywhere(b);
        lu_solve(view(factors), pivots, view(x));
        EXPECT_EQ(check_solution(a, x.values(), b), "");
        const auto y = this->anywhere(transposed(b));
        lu_solve(side::right, pentad::conjugated(view(factors)), pivots, view(y));
        EXPECT_EQ(check_solution(conjugated(transposed(a)), transposed(y.values()), b), "");
        EXPECT_TRUE(factors.gaps_intact() && x.gaps_intact() && y.gaps_intact());
    });
}

TYPED_TEST(factor_api, cholesky_solves_from_either_triangle_in_any_layout) {
    this->for_many_sizes([&](index_t n, index_t count) {
        const auto a = random_definite<TypeParam>(n, this->random);
        const auto b = random_dense<TypeParam>(n, count, this->random);
        const bool is_lower = this->random.one_in(2);
        const auto factor = this->anywhere(only(is_lower ? part::lower : part::upper, a));
        const auto half = is_lower ? lower(view(factor)) : upper(view(factor));
        ASSERT_EQ(cholesky_factor(half), 0);
        const auto x = this->anywhere(b);
        cholesky_solve(half, view(x));
        EXPECT_EQ(check_solution(a, x.values(), b), "");
        EXPECT_TRUE(factor.gaps_intact() && x.gaps_intact());
    });
}

TYPED_TEST(factor_api, qr_solves_least_squares_in_any_layout) {
    this->for_many_sizes([&](index_t n, index_t count) {
        const auto a = random_dense<TypeParam>(n + this->random.between(0, 30), n, this->random);
        const auto b = random_dense<TypeParam>(a.m, count, this->random);
        auto factors = this->anywhere(a);
        std::vector<TypeParam> tau(n);
        qr_factor(view(factors), tau);
        factors.freeze();
        const auto x = this->anywhere(b);
        qr_solve(view(factors), tau, view(x));
        EXPECT_EQ(
            check_solution(a, tabulate<TypeParam>(n, count, [&](index_t i, index_t j) { return x(i, j); }), b,
                           true),
            "");
        EXPECT_TRUE(factors.gaps_intact() && x.gaps_intact());
    });
}

TEST(factor_api, least_squares_leaves_the_residuals_norm_under_the_solution) {
    double a[] = {1, 1, 1, 1};
    double b[] = {1, 3, 5, 7};
    double tau[1];
    qr_factor(col_major(a, 4, 1), tau);
    qr_solve(col_major(a, 4, 1), tau, col_major(b, 4, 1));
    EXPECT_DOUBLE_EQ(b[0], 4);
    EXPECT_DOUBLE_EQ(nrm2(as_vector(b + 1, 3)), std::sqrt(20.0));
}

TEST(factor_api, an_empty_matrix_needs_no_address) {
    const matrix_view<float> none = {};
    EXPECT_EQ(lu_factor(matrix_view<float>{nullptr, 0, 5}, {}), 0);
    EXPECT_EQ(cholesky_factor(lower(none)), 0);
    EXPECT_NO_THROW(qr_factor(matrix_view<float>{nullptr, 5, 0}, {}));
    EXPECT_NO_THROW(lu_solve(none, {}, matrix_view<float>{nullptr, 0, 3}));
}

TEST(factor_api, an_error_names_its_cause_and_writes_nothing) {
    std::array<double, 12> memory = {4, 1, 0, 1, 4, 1, 0, 1, 4, 1, 2, 3};
    const auto before = memory;
    const auto a = col_major(memory.data(), 3, 3);
    const auto b = col_major(memory.data() + 9, 3, 1);
    std::vector<index_t> pivots = {0, 3, 2};
    std::vector<double> tau(3);
    status outcome;
    const options how = {.status = &outcome};
    const auto expect = [&](errc code, const char* words) {
        EXPECT_EQ(outcome.code, code) << words;
        EXPECT_NE(std::strstr(outcome.message, words), nullptr) << outcome.message;
        EXPECT_EQ(memory, before);
    };
    EXPECT_EQ(lu_factor(a, std::span(pivots).first(2), how), -1);
    expect(errc::shape_mismatch, "pivots.size");
    lu_solve(a, pivots, b, how);
    expect(errc::invalid_argument, "pivots[1] is 3");
    lu_solve(side::right, a, pivots, b, how);
    expect(errc::shape_mismatch, "b.cols");
    lu_solve(a, pivots, a.block(0, 2, 3, 1), how);
    expect(errc::overlap, "factors");
    EXPECT_EQ(cholesky_factor(lower(a.block(0, 0, 3, 2)), how), -1);
    expect(errc::shape_mismatch, "a.rows");
    EXPECT_EQ(cholesky_factor(triangular_view<double>{a, pentad::triangle::lower, true}, how), -1);
    expect(errc::invalid_argument, "unit diagonal");
    qr_factor(a, std::span(memory).first(3), how);
    expect(errc::overlap, "tau");
    qr_factor(matrix_view<double>{nullptr, 3, 3, 1, 3}, tau, how);
    expect(errc::invalid_argument, "null");
    qr_solve(a.block(0, 0, 2, 3), tau, b, how);
    expect(errc::shape_mismatch, "fewer");
    EXPECT_THROW(static_cast<void>(lu_factor(matrix_view<double>{memory.data(), 3, 3, 1, 0}, pivots)), error);
}

}  // namespace
}  // namespace pentad::test
