// The batch, bfloat16 and 8-bit symbols, declared as MKL and OpenBLAS declare them.
#include <gtest/gtest.h>

#include <cmath>
#include <deque>

#include "testsuite/api/cases.hpp"
#include "testsuite/blas/handlers.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/support/reference.hpp"

using pentad::bfloat16;
using pentad::test::cdouble;

extern "C" {
void cblas_dgemm_batch(int, const int*, const int*, const int*, const int*, const int*, const double*,
                       const double* const*, const int*, const double* const*, const int*, const double*,
                       double* const*, const int*, int, const int*);
void cblas_zgemm_batch_strided(int, int, int, int, int, int, const cdouble*, const cdouble*, int, int,
                               const cdouble*, int, int, const cdouble*, cdouble*, int, int, int);
void sbgemm_(const char*, const char*, const int*, const int*, const int*, const float*, const bfloat16*,
             const int*, const bfloat16*, const int*, const float*, float*, const int*);
void cblas_sbgemm(int, int, int, int, int, int, float, const bfloat16*, int, const bfloat16*, int, float,
                  float*, int);
decltype(cblas_sbgemm) cblas_gemm_bf16bf16f32;
void cblas_gemm_s8u8s32(int, int, int, int, int, int, int, float, const std::int8_t*, int, std::int8_t,
                        const std::int8_t*, int, std::int8_t, float, std::int32_t*, int, const std::int32_t*);
}

namespace pentad::test {
namespace {

constexpr int by_rows = 101, by_columns = 102, no_trans = 111, trans = 112, conj_trans = 113,
              conj_no_trans = 114;
constexpr int row_offset = 171, col_offset = 172, fixed_offset = 173;

int narrow(index_t x) { return static_cast<int>(x); }

TEST(extensions, grouped_batches) {
    random_source random(1);
    for (const int order : {by_rows, by_columns}) {
        const layout stored = {.row_major = order == by_rows, .pad = 1};
        const std::vector<int> sizes = {3, 0, 2}, m = {5, 2, 40}, n = {7, 2, 33}, k = {3, 2, 50};
        const std::vector<int> transa = {no_trans, no_trans, trans}, transb(3, no_trans);
        const std::vector<double> alpha = {1, 2, 3}, beta = {0, 1, 0.5};
        std::vector<int> lda(3, 2), ldb(3, 2), ldc(3, 2);
        std::deque<matrix<double>> operands;
        std::vector<double*> a, b, c;
        std::vector<dense<double>> before;
        const std::vector<std::size_t> group_of_item = {0, 0, 0, 2, 2};
        for (const std::size_t g : group_of_item) {
            const auto add = [&](int rows, int cols, std::vector<double*>& pointers, int& ld) {
                pointers.push_back(
                    operands.emplace_back(random_dense<double>(rows, cols, random), stored).data());
                ld = narrow(operands.back().ld());
            };
            add(g == 2 ? k[g] : m[g], g == 2 ? m[g] : k[g], a, lda[g]);
            add(k[g], n[g], b, ldb[g]);
            add(m[g], n[g], c, ldc[g]);
            before.push_back(operands.back().values());
        }
        const auto call = [&](const std::vector<int>& with_ldc, int groups,
                              const std::vector<int>& with_sizes) {
            cblas_dgemm_batch(order, transa.data(), transb.data(), m.data(), n.data(), k.data(), alpha.data(),
                              a.data(), lda.data(), b.data(), ldb.data(), beta.data(), c.data(),
                              with_ldc.data(), groups, with_sizes.data());
            return take_reports();
        };
        EXPECT_EQ(call({ldc[0], 2, 1}, 3, sizes), "cblas_dgemm_batch:14;");
        EXPECT_EQ(call(ldc, -1, sizes), "cblas_dgemm_batch:15;");
        EXPECT_EQ(call(ldc, 3, {3, 0, -1}), "cblas_dgemm_batch:16;");
        EXPECT_EQ(check_same_bits(before[0], operands[2].values()), "");

        EXPECT_EQ(call(ldc, 3, sizes), "");
        for (std::size_t i = 0; i < group_of_item.size(); ++i) {
            const std::size_t g = group_of_item[i];
            const dense<double> left = operands[3 * i].values();
            EXPECT_EQ(check_product(alpha[g], g == 2 ? transposed(left) : left, operands[3 * i + 1].values(),
                                    beta[g], before[i], operands[3 * i + 2].values()),
                      "");
        }
    }
}

TEST(extensions, strided_batches) {
    random_source random(2);
    const cdouble alpha = {1, 2};
    const cdouble beta = {0, 1};
    for (const int order : {by_rows, by_columns}) {
        // Four items of 3 x 5 stand one above the other, and share B.
        const layout stored = {.row_major = order == by_rows};
        const matrix<cdouble> a(random_dense<cdouble>(12, 6, random), stored);
        const matrix<cdouble> b(random_dense<cdouble>(5, 6, random), stored);
        const dense<cdouble> before = random_dense<cdouble>(12, 5, random);
        const matrix<cdouble> c(before, stored);
        for (const int spoilt : {1, 2, 3, 4, 5, 6, 9, 10, 12, 13, 16, 17, 18, 0}) {
            const auto at = [&](int position, index_t value) {
                return position == spoilt ? -1 : narrow(value);
            };
            cblas_zgemm_batch_strided(at(1, order), at(2, no_trans), at(3, conj_trans), at(4, 3), at(5, 5),
                                      at(6, 6), &alpha, a.data(), at(9, a.ld()), at(10, 3 * a.rs()), b.data(),
                                      at(12, b.ld()), at(13, 0), &beta, c.data(), at(16, c.ld()),
                                      at(17, 3 * c.rs()), at(18, 4));
            EXPECT_EQ(take_reports(),
                      spoilt == 0 ? "" : "cblas_zgemm_batch_strided:" + std::to_string(spoilt) + ";");
        }
        EXPECT_EQ(
            check_product(alpha, a.values(), conjugated(transposed(b.values())), beta, before, c.values()),
            "");
    }
}

TEST(extensions, batches_take_conjugation_alone_and_empty_operands) {
    const cdouble a = {1, 2}, b = {3, 4}, one = 1, two = 2;
    std::array<cdouble, 2> c = {1, 2};
    cblas_zgemm_batch_strided(by_rows, conj_no_trans, no_trans, 1, 1, 1, &one, &a, 1, 0, &b, 1, 0, &two,
                              c.data(), 1, 1, 2);
    EXPECT_EQ(c, (std::array<cdouble, 2>{{{13, -2}, {15, -2}}}));
    cblas_zgemm_batch_strided(by_rows, no_trans, no_trans, 1, 1, 0, &one, &a, 0, 0, &b, 0, 0, &two, c.data(),
                              1, 1, 2);
    EXPECT_EQ(c, (std::array<cdouble, 2>{{{26, -4}, {30, -4}}}));

    std::int32_t sum = 5;
    const std::int32_t offset = 1;
    cblas_gemm_s8u8s32(by_rows, no_trans, conj_no_trans, fixed_offset, 1, 1, 0, 1, nullptr, 0, 0, nullptr, 0,
                       0, 2, &sum, 1, &offset);
    EXPECT_EQ(sum, 11);
    EXPECT_EQ(take_reports(), "");
}

TEST(extensions, bfloat16) {
    random_source random(3);
    for (int trial = 0; trial < 30; ++trial) {
        const int m = narrow(random.size_up_to(70)), n = narrow(random.size_up_to(70)),
                  k = narrow(random.size_up_to(70));
        const layout stored = {.row_major = trial % 3 == 2};
        const matrix<bfloat16> a(random_dense<bfloat16>(k, m, random), stored);
        const matrix<bfloat16> b(random_dense<bfloat16>(k, n, random), stored);
        const dense<float> before = random_dense<float>(m, n, random);
        const matrix<float> c(before, stored);
        const float alpha = 2, beta = 0.5;
        if (trial % 3 == 0)
            sbgemm_("T", "N", &m, &n, &k, &alpha, a.data(), &k, b.data(), &k, &beta, c.data(), &m);
        if (trial % 3 == 1)
            cblas_sbgemm(by_columns, trans, no_trans, m, n, k, alpha, a.data(), k, b.data(), k, beta,
                         c.data(), m);
        if (trial % 3 == 2)
            cblas_gemm_bf16bf16f32(by_rows, trans, no_trans, m, n, k, alpha, a.data(), m, b.data(), n, beta,
                                   c.data(), n);
        ASSERT_EQ(check_product(alpha, transposed(widened(a.values())), widened(b.values()), beta, before,
                                c.values()),
                  "");
    }
    cblas_gemm_bf16bf16f32(by_rows, trans, no_trans, 2, 2, 2, 1, nullptr, 1, nullptr, 2, 0, nullptr, 2);
    EXPECT_EQ(take_reports(), "cblas_gemm_bf16bf16f32:9;");
}

dense<std::int64_t> with_offset(const dense<std::int8_t>& x, bool is_unsigned, int offset) {
    return tabulate<std::int64_t>(
        x.m, x.n, [&](index_t i, index_t j) { return (is_unsigned ? x(i, j) & 0xff : x(i, j)) + offset; });
}

TEST(extensions, integers_add_their_offsets) {
    random_source random(4);
    for (int trial = 0; trial < 150; ++trial) {
        const int m = narrow(random.size_up_to(50)), n = narrow(random.size_up_to(50)),
                  k = narrow(random.size_up_to(50));
        const layout stored = {.row_major = random.one_in(2), .pad = 2};
        const matrix<std::int8_t> a(random_dense<std::int8_t>(m, k, random), stored);
        const matrix<std::int8_t> b(random_dense<std::int8_t>(n, k, random), stored);
        const auto small = [&](index_t, index_t) { return narrow(random.between(-9999, 9999)); };
        const auto before = tabulate<std::int32_t>(m, n, small);
        const matrix<std::int32_t> c(before, stored);
        const int kind = random.pick({row_offset, col_offset, fixed_offset});
        const matrix<std::int32_t> offsets(tabulate<std::int32_t>(kind == row_offset   ? n
                                                                  : kind == col_offset ? m
                                                                                       : 1,
                                                                  1, small));
        if (random.one_in(2)) offsets(0, 0) = 0;
        const auto a_offset = random.value<std::int8_t>();
        const auto b_offset = random.value<std::int8_t>();
        const float alpha = random.pick({1.0F, 1.0F, 0.0F, 0.375F, 1e6F});
        const float beta = random.pick({0.0F, 1.0F, -1.5F});
        cblas_gemm_s8u8s32(stored.row_major ? by_rows : by_columns, no_trans, trans, kind, m, n, k, alpha,
                           a.data(), narrow(a.ld()), a_offset, b.data(), narrow(b.ld()), b_offset, beta,
                           c.data(), narrow(c.ld()), offsets.data());

        const auto sums =
            integer_product(with_offset(a.values(), stored.row_major, a_offset),
                            with_offset(transposed(b.values()), !stored.row_major, b_offset), {m, n});
        const auto expected = tabulate<std::int32_t>(m, n, [&](index_t i, index_t j) {
            const double added = offsets(kind == row_offset ? j : kind == col_offset ? i : 0, 0);
            const double exact = double{alpha} * sums(i, j) + double{beta} * before(i, j) + added;
            return static_cast<std::int32_t>(std::clamp<double>(std::round(exact), INT32_MIN, INT32_MAX));
        });
        ASSERT_EQ(check_same_bits(expected, c.values()), "") << "trial " << trial;
        ASSERT_TRUE(c.gaps_intact());
    }
}

TEST(extensions, integer_arguments_are_reported_at_their_positions) {
    for (const int spoilt : {1, 2, 3, 4, 5, 6, 7, 10, 13, 17}) {
        const auto at = [&](int position, int value) { return position == spoilt ? -1 : value; };
        cblas_gemm_s8u8s32(at(1, by_rows), at(2, trans), at(3, trans), at(4, row_offset), at(5, 2), at(6, 2),
                           at(7, 2), 1, nullptr, at(10, 2), 0, nullptr, at(13, 2), 0, 0, nullptr, at(17, 2),
                           nullptr);
        EXPECT_EQ(take_reports(), "cblas_gemm_s8u8s32:" + std::to_string(spoilt) + ";");
    }
}

}  // namespace
}  // namespace pentad::test
