// Products that multiply less: their terms, their error bound, their bits, and the values that they refuse.
#include "frame/factor/engine.hpp"
#include "frame/plan/normwise_plan.hpp"
#include "testsuite/loops/normwise_trial.hpp"
#include "testsuite/support/exact.hpp"
#include "testsuite/support/model.hpp"

namespace pentad::test {
namespace {

using detail::path;
using op = pentad::operation;

/// The bound of docs/guarantees.md. Returns the first element that is outside it.
std::string check_normwise(cdouble alpha, const wide_matrix& a, const wide_matrix& b, cdouble beta,
                           const wide_matrix& before, const wide_matrix& after, const detail::plan& how) {
    const index_t parts = index_t{1} << how.strassen_levels;
    const index_t padded_k = detail::round_up(a.n, parts * how.blocks.kc);
    const index_t folds = parts * (padded_k / how.blocks.kc) * (after.is_complex ? 3 : 1);
    const double roundings = static_cast<double>(how.blocks.kc + folds + 20) * after.epsilon / 2;
    const index_t growth = 4 * parts * parts * parts * (after.is_complex ? 6 : 1) *
                           (how.by->order == detail::sum_order::winograd ? 2 : 1);
    const auto size = [](cdouble x) { return std::max(std::abs(x.real()), std::abs(x.imag())); };
    for (index_t j = 0; j < after.n; ++j) {
        for (index_t i = 0; i < after.m; ++i) {
            exact_element sum;
            double of_row = 0, of_col = 0;
            for (index_t p = 0; p < a.n; ++p) {
                sum.add_product(a(i, p), b(p, j), after.is_complex);
                of_row = std::max(of_row, size(a(i, p))), of_col = std::max(of_col, size(b(p, j)));
            }
            exact_element exact;
            exact.add_scaled(beta, before(i, j));
            const double magnitude =
                static_cast<double>(growth * padded_k) * norm1(alpha) * of_row * of_col + exact.magnitude;
            exact.add_scaled(alpha, sum);
            const std::string fault =
                judge(exact, after(i, j), roundings / (1 - roundings) * magnitude, after.is_complex);
            if (!fault.empty()) return std::to_string(i) + ", " + std::to_string(j) + fault;
        }
    }
    return {};
}

template <class T>
struct normwise : testing::Test {
    using real = detail::real_t<T>;
    using limits = std::numeric_limits<real>;

    random_source random = random_for_this_test();

    index_t size() { return random.between(16, is_quick() ? 30 : random.one_in(4) ? 110 : 50); }

    T small_integer() {
        const auto one = [&] { return static_cast<real>(random.between(-2, 2)); };
        if constexpr (detail::is_complex<T>) return {one(), one()};
        else return one();
    }
    dense<T> integers(index_t m, index_t n) {
        return tabulate<T>(m, n, [&](index_t, index_t) { return small_integer(); });
    }

    normwise_call<T> any_product(index_t m, index_t n, index_t k) {
        const T beta = random.pick<T>({0, 1, random.value<T>()});
        return {{.alpha = random.one_in(2) ? T{1} : random.value<T>(),
                 .a = {.conjugate = random.one_in(2)},
                 .b = {.conjugate = random.one_in(2)},
                 .beta = beta},
                random_dense<T>(m, k, random),
                random_dense<T>(k, n, random),
                beta == T{} ? dense<T>(m, n, poison<T>()) : random_dense<T>(m, n, random)};
    }
    normwise_call<T> any_product() {
        const index_t m = size(), n = size();
        return any_product(m, n, size());
    }

    /// No method rounds such a product, so its result is known exactly.
    normwise_call<T> with_integers(normwise_call<T> call) {
        call.what.alpha = small_integer() + T{3};
        call.a = integers(call.a.m, call.a.n), call.b = integers(call.b.m, call.b.n);
        if (call.what.beta == T{}) return call;
        if (call.what.beta != T{1}) call.what.beta = small_integer() + T{4};
        call.c = integers(call.c.m, call.c.n);
        return call;
    }

    static dense<T> exact_product(const normwise_call<T>& call) {
        return model_product<T>(call.what.alpha, conjugated(call.a, call.what.a.conjugate),
                                conjugated(call.b, call.what.b.conjugate), call.what.beta, call.c);
    }

    /// With a power of two for each row and each column.
    static dense<T> graded(const dense<T>& x, const std::vector<int>& rows, const std::vector<int>& cols) {
        return tabulate<T>(x.m, x.n, [&](index_t i, index_t j) {
            return x(i, j) * std::ldexp(real{1}, (rows.empty() ? 0 : rows[i]) + (cols.empty() ? 0 : cols[j]));
        });
    }
    std::vector<int> exponents(index_t count, int widest) {
        std::vector<int> drawn(count);
        for (int& each : drawn) each = static_cast<int>(random.between(-widest, widest));
        return drawn;
    }

    dense<T> on_path(path wanted, const normwise_call<T>& call, const normwise_setup& how) {
        const normwise_outcome<T> outcome = run_normwise(call, how, random);
        EXPECT_EQ(outcome.taken, wanted);
        EXPECT_EQ(outcome.flags, 0);
        return outcome.c;
    }

    void expect_within_bound(const normwise_call<T>& call, const normwise_setup& how) {
        const normwise_outcome<T> outcome = run_normwise(call, how, random);
        ASSERT_EQ(outcome.taken, path::normwise);
        EXPECT_EQ(check_normwise(call.what.alpha, conjugated(call.a, call.what.a.conjugate),
                                 conjugated(call.b, call.what.b.conjugate), call.what.beta, call.c, outcome.c,
                                 outcome.how),
                  "");
    }

    void expect_ordinary(const normwise_call<T>& call, const normwise_setup& how) {
        const normwise_outcome<T> outcome = run_normwise(call, how, random);
        const normwise_outcome<T> ordinary = run_normwise(call, how.ordinary(), random);
        EXPECT_EQ(outcome.how.route, path::normwise);
        EXPECT_NE(outcome.taken, path::normwise);
        EXPECT_EQ(check_same_bits(ordinary.c, outcome.c), "");
        EXPECT_EQ(outcome.flags, ordinary.flags);
    }
};
using blas_types = testing::Types<float, double, cfloat, cdouble>;
TYPED_TEST_SUITE(normwise, blas_types, );

TYPED_TEST(normwise, small_integers_are_exact) {
    for_many_setups(72, this->random, [&](const normwise_setup& how) {
        const auto call = this->with_integers(this->any_product());
        EXPECT_TRUE(this->on_path(path::normwise, call, how).values == this->exact_product(call).values);
    });
}

TYPED_TEST(normwise, random_data_is_within_the_bound) {
    for_many_setups(18, this->random,
                    [&](const normwise_setup& how) { this->expect_within_bound(this->any_product(), how); });
}

TYPED_TEST(normwise, graded_data_is_within_the_bound) {
    for_many_setups(18, this->random, [&](const normwise_setup& how) {
        auto call = this->any_product();
        call.a = this->graded(call.a, this->exponents(call.a.m, 20), this->exponents(call.a.n, 8));
        call.b = this->graded(call.b, this->exponents(call.b.m, 8), this->exponents(call.b.n, 20));
        this->expect_within_bound(call, how);
    });
}

/// Some rows and columns are all zeros, and there the bound allows no error in the product.
TYPED_TEST(normwise, sparse_data_is_within_the_bound) {
    for_many_setups(18, this->random, [&](const normwise_setup& how) {
        auto call = this->any_product();
        for (auto* x : {&call.a, &call.b})
            for (TypeParam& element : x->values) element = this->random.one_in(30) ? element : TypeParam{};
        this->expect_within_bound(call, how);
    });
}

TYPED_TEST(normwise, cancelling_data_is_within_the_bound) {
    for_many_setups(18, this->random, [&](const normwise_setup& how) {
        auto call = this->any_product();
        for (index_t p = 0, mirror = call.a.n - 1; p < mirror; ++p, --mirror) {
            for (index_t i = 0; i < call.a.m; ++i) call.a(i, mirror) = call.a(i, p);
            for (index_t j = 0; j < call.b.n; ++j) call.b(mirror, j) = -call.b(p, j);
        }
        this->expect_within_bound(call, how);
    });
}

TYPED_TEST(normwise, scaling_rows_and_columns_loses_no_bit) {
    for_many_setups(18, this->random, [&](const normwise_setup& how) {
        auto call = this->any_product();
        call.what.beta = 0;
        const auto plain = this->on_path(path::normwise, call, how);
        const std::vector<int> rows = this->exponents(call.a.m, 30), cols = this->exponents(call.b.n, 30);
        call.a = this->graded(call.a, rows, {}), call.b = this->graded(call.b, {}, cols);
        EXPECT_EQ(check_same_bits(this->graded(plain, rows, cols), this->on_path(path::normwise, call, how)),
                  "");
    });
}

TYPED_TEST(normwise, the_bits_follow_neither_threads_nor_blocks_nor_memory) {
    for_many_setups(27, this->random, [&](const normwise_setup& how) {
        const auto call = this->any_product();
        const auto first = this->on_path(path::normwise, call, how);
        for (int again = 0; again < 2; ++again)
            EXPECT_EQ(check_same_bits(first, this->on_path(path::normwise, call, how)), "");
    });
}

TYPED_TEST(normwise, one_extreme_value_anywhere_gives_the_ordinary_result) {
    using limits = typename TestFixture::limits;
    for_many_setups(54, this->random, [&](const normwise_setup& how) {
        random_source& random = this->random;
        auto call = this->any_product();
        auto& values = random.one_in(2) ? call.a.values : call.b.values;
        const index_t last = std::ssize(values) - 1;
        TypeParam& victim = random.one_in(6)
                                ? call.what.alpha
                                : values[random.pick({index_t{0}, last, random.between(0, last)})];
        reinterpret_cast<typename TestFixture::real*>(
            &victim)[random.between(1, detail::parts<TypeParam>) - 1] =
            random.pick({limits::quiet_NaN(), limits::infinity(), -limits::infinity(), limits::max() / 1024});
        this->expect_ordinary(call, how);
    });
}

TYPED_TEST(normwise, a_row_of_subnormals_gives_the_ordinary_result) {
    for_many_setups(9, this->random, [&](const normwise_setup& how) {
        auto call = this->any_product();
        const index_t row = this->random.between(0, call.a.m - 1);
        for (index_t p = 0; p < call.a.n; ++p) call.a(row, p) = TestFixture::limits::denorm_min();
        this->expect_ordinary(call, how);
    });
}

/// Every sum is as large as its scale allows, and C has no room at all.
TYPED_TEST(normwise, the_largest_values_that_it_takes_do_not_overflow) {
    using real = typename TestFixture::real;
    for_many_setups(9, this->random, [&](const normwise_setup& how) {
        const auto full_of = [](index_t order, real x) {
            if constexpr (detail::is_complex<TypeParam>) return dense<TypeParam>(order, order, {x, x});
            else return dense<TypeParam>(order, order, x);
        };
        const index_t order = 31;
        const dense<TypeParam> c = full_of(order, TestFixture::limits::max());
        for (int exponent = TestFixture::limits::max_exponent - TestFixture::limits::digits; exponent > 0;
             --exponent) {
            const auto outcome = run_normwise<TypeParam>({{.alpha = full_of(1, 1.99F)(0, 0), .beta = 1},
                                                          full_of(order, std::ldexp(real{1.99F}, exponent)),
                                                          full_of(order, 1.99F),
                                                          c},
                                                         how, this->random);
            if (outcome.taken != path::normwise) continue;
            EXPECT_EQ(check_same_bits(c, outcome.c), "");
            return;
        }
        ADD_FAILURE() << "it took none";
    });
}

TYPED_TEST(normwise, a_long_c_is_computed_in_sections_and_looked_at_whole) {
    if (is_quick()) GTEST_SKIP() << "the operands are too large for an emulator";
    for_many_setups(3, this->random, [&](normwise_setup how) {
        how.tuning.planner.normwise_min_extent = 2;
        const index_t long_side = detail::largest_section + 5;
        const bool is_tall = how.levels % 2 == 0;
        auto call =
            this->with_integers(this->any_product(is_tall ? long_side : 2, is_tall ? 2 : long_side, 3));
        call.what.beta = 0;
        call.a = this->graded(call.a, this->exponents(call.a.m, 20), {});
        call.b = this->graded(call.b, {}, this->exponents(call.b.n, 20));
        EXPECT_TRUE(this->on_path(path::normwise, call, how).values == this->exact_product(call).values);
        (is_tall ? call.a : call.b).values.back() = TestFixture::limits::quiet_NaN();
        this->expect_ordinary(call, how);
    });
}

TYPED_TEST(normwise, halving_a_triangle_gives_the_ordinary_result_on_small_integers) {
    using T = TypeParam;
    for_many_setups(9, this->random, [&](const normwise_setup& how) {
        for (const op which :
             {op::gemmt, op::symm, op::hemm, op::syrk, op::herk, op::syr2k, op::her2k, op::trmm, op::trsm}) {
            random_source& random = this->random;
            const bool square_a = detail::is_among(which, detail::with_square_a);
            const bool on_left = !square_a || random.one_in(2);
            const index_t order = this->size(), other = this->size();
            const index_t m = on_left ? order : other, n = square_a && on_left ? other : order;
            const part half = random.pick({part::lower, part::upper});
            auto call = this->with_integers(this->any_product(m, n, square_a ? order : other));
            call.what.op = which;
            call.what.side = on_left ? pentad::side::left : pentad::side::right;
            call.what.half = half == part::lower ? pentad::triangle::lower : pentad::triangle::upper;
            call.what.unit_diagonal = which == op::trsm || (which == op::trmm && random.one_in(2));
            if (square_a) {
                call.a = tabulate<T>(order, order, [&](index_t i, index_t j) {
                    return in_part(half, i, j) && (i != j || !call.what.unit_diagonal) ? this->small_integer()
                                                                                       : poison<T>();
                });
                call.b = this->integers(m, n), call.c = this->integers(m, n);
            } else if (which != op::gemmt) {
                call.b = this->integers(order, other);
            }
            if (which == op::trsm) {  // so that the solution is small integers too
                auto product = call;
                product.what.op = op::trmm;
                call.c = run_normwise(product, how.ordinary(), random).c;
            }
            const dense<T> expected = run_normwise(call, how.ordinary(), random).c;
            const dense<T> actual = this->on_path(path::halves, call, how);
            for (std::size_t i = 0; i < actual.values.size(); ++i) {
                ASSERT_TRUE(actual.values[i] == expected.values[i] ||
                            std::memcmp(&actual.values[i], &expected.values[i], sizeof(T)) == 0)
                    << detail::operation_names[detail::index_of(which)] << " at " << i;
            }
        }
    });
}

TYPED_TEST(normwise, a_solve_has_the_same_bits_on_any_threads) {
    for_many_setups(9, this->random, [&](const normwise_setup& how) {
        const index_t order = this->size();
        const normwise_call<TypeParam> call = {
            {.op = op::trsm},
            random_triangle<TypeParam>(order, part::lower, false, this->random),
            {},
            random_dense<TypeParam>(order, this->size(), this->random)};
        EXPECT_EQ(
            check_same_bits(this->on_path(path::halves, call, how), this->on_path(path::halves, call, how)),
            "");
    });
}

TYPED_TEST(normwise, lu_in_halves_finds_exact_factors_and_keeps_its_bits) {
    using T = TypeParam;
    for_many_setups(9, this->random, [&](normwise_setup how) {
        detail::thresholds& t = how.tuning.planner;
        t.undivided_order = 0, t.narrowest_panel = 2, t.normwise_half_cols = 8;
        const index_t n = this->size(), m = n + this->random.between(0, 9);
        const auto factorise = [&](const dense<T>& a, int threads, accuracy wanted) {
            const matrix<T> x(a);
            std::vector<index_t> pivots(n);
            const detail::forcing forced = {.strassen_levels = 1, .all_threads = true};
            EXPECT_EQ(detail::execute<T>({.op = detail::factor_operation::getrf,
                                          .a = {x.data(), m, n, x.rs(), x.cs()},
                                          .exchanges = {pivots.data()}},
                                         {&how.tuning, threads, 1, forced, wanted}, nullptr),
                      0);
            return x.values();
        };
        // Every multiplier is less than one, so pivoting restores the order of the rows.
        const auto l = tabulate<T>(
            m, n, [&](index_t i, index_t j) { return i > j ? this->small_integer() / T{8} : T(i == j); });
        const auto u = tabulate<T>(
            n, n, [&](index_t i, index_t j) { return i < j ? this->small_integer() : T(i == j ? 4 : 0); });
        const dense<T> a = model_product<T>(1, l, u, 0, dense<T>(m, n));
        const auto upside_down = tabulate<T>(m, n, [&](index_t i, index_t j) { return a(m - 1 - i, j); });
        const dense<T> found = factorise(upside_down, 2, accuracy::normwise);
        for (index_t j = 0; j < n; ++j)
            for (index_t i = 0; i < n; ++i)
                ASSERT_EQ(found(i, j), i > j ? l(i, j) : u(i, j)) << i << ", " << j;

        const auto any = random_dense<T>(m, n, this->random);
        const dense<T> alone = factorise(any, 1, accuracy::normwise);
        EXPECT_EQ(check_same_bits(alone, factorise(any, 3, accuracy::normwise)), "");
        EXPECT_NE(check_same_bits(alone, factorise(any, 1, accuracy::elementwise)), "");
    });
}

}  // namespace
}  // namespace pentad::test
