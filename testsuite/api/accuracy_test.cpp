// Who may ask for a normwise error, what overrides that, and which calls then multiply less.
#include <gtest/gtest.h>

#include <pentad/pentad.hpp>

#include "config/registry.hpp"
#include "config/rows.hpp"
#include "frame/api/internal.hpp"
#include "testsuite/api/cases.hpp"
#include "testsuite/support/model.hpp"

namespace pentad::test {
namespace {

template <class T = double>
explanation explained(const options& how, index_t m = 6000, index_t n = 6000, index_t k = 6000) {
    return explain(col_major<T>(nullptr, m, k), col_major<T>(nullptr, k, n), col_major<T>(nullptr, m, n),
                   how);
}

constexpr options normwise = {.accuracy = accuracy::normwise};

TEST(accuracy, a_call_overrides_its_context_and_the_default_is_elementwise) {
    const context allowing({.accuracy = accuracy::normwise});
    EXPECT_EQ(explained({}).path, "packed");
    EXPECT_EQ(explained(normwise).path, "normwise");
    EXPECT_EQ(explained({.max_threads = 1, .accuracy = accuracy::normwise}).path, "normwise");
    EXPECT_EQ(explained({.context = &allowing}).path, "normwise");
    EXPECT_EQ(explained({.context = &allowing, .accuracy = accuracy::elementwise}).path, "packed");
}

TEST(accuracy, portable_bits_and_a_kernel_of_the_program_override_it) {
    static constexpr gemm_kernel<double> kernel = {
        .name = "own", .mr = 3, .nr = 5, .run = [](const tile_args<double>&, const auxinfo_t&) {}};
    for (const context& where : {context({.portable_bits = true, .accuracy = accuracy::normwise}),
                                 context({.dgemm_kernel = &kernel, .accuracy = accuracy::normwise})})
        EXPECT_EQ(explained({.context = &where, .accuracy = accuracy::normwise}).path, "packed");
}

TEST(accuracy, an_unknown_value_is_refused_even_by_a_tiny_product) {
    double c = 5;
    const double one = 1;
    status said;
    gemm(1.0, col_major(&one, 1, 1), col_major(&one, 1, 1), 0.0, col_major(&c, 1, 1),
         {.status = &said, .accuracy = std::bit_cast<accuracy>(std::uint64_t{3})});
    EXPECT_EQ(said.code, errc::invalid_argument);
    EXPECT_STREQ(said.message, "accuracy is 3, which is not inherited, elementwise or normwise");
    EXPECT_EQ(c, 5);
    EXPECT_THROW(context({.accuracy = std::bit_cast<accuracy>(std::uint64_t{9})}), error);
}

TEST(accuracy, every_row_takes_more_levels_as_products_grow_and_none_for_a_thin_one) {
    for (const detail::config_row& row : detail::config_rows()) {
        SCOPED_TRACE(row.name);
        const context where = detail::make_context(detail::make_config(row, row.needs, {}));
        const options how = {.context = &where, .accuracy = accuracy::normwise};
        EXPECT_NE(explained(how, 150, 150, 150).path, "normwise");
        EXPECT_NE(explained(how, 20000, 64, 20000).path, "normwise");
        EXPECT_NE(explained<bfloat16>(how).path, "normwise");
        EXPECT_NE(explained(how, 50000, 50000, 50000).details.find("to level 2"), std::string::npos);
        EXPECT_NE(explained<cdouble>(how, 1000, 1000, 1000).details.find("three real"), std::string::npos);
        const auto square = col_major<double>(nullptr, 20000, 20000);
        EXPECT_EQ(explain(request<double>{.op = operation::trsm, .a = square, .c = square}, how).path,
                  "halves");
    }
}

TEST(accuracy, the_choice_follows_neither_threads_nor_caches) {
    const auto choice = [](index_t order, int threads, detail::cache_sizes caches) {
        detail::config tuning = detail::config_of({});
        tuning.caches = caches;
        const context where = detail::make_context(tuning, {}, threads);
        const explanation said =
            explained<cfloat>({.context = &where, .accuracy = accuracy::normwise}, order, order, order);
        if (said.path != "normwise") return std::string("ordinary");
        return std::to_string(said.blocks.kc) + said.details.substr(0, said.details.find(", split"));
    };
    for (index_t order = 200; order < 20000; order += order / 7)
        EXPECT_EQ(choice(order, 1, {32768, 262144, 1048576}), choice(order, 61, {65536, 2097152, 268435456}));
}

TEST(accuracy, plans_and_batches_give_the_bits_of_gemm) {
    detail::config tuning = detail::config_of({});
    tuning.planner.normwise_min_extent = 2;
    const context where = detail::make_context(tuning, {.strassen_levels = 1, .all_threads = true}, 2);
    const options how = {.context = &where, .accuracy = accuracy::normwise};
    random_source random(1);
    const matrix<float> a(random_dense<float>(60, 40, random)), b(random_dense<float>(40, 30, random));
    const matrix<float> expected(dense<float>(60, 30)), c(dense<float>(60, 30));
    gemm(1.0F, view(a), view(b), 0.0F, view(expected), how);
    gemm(1.0F, view(a), view(b), 0.0F, view(c), {.context = &where});
    EXPECT_NE(check_same_bits(expected.values(), c.values()), "");

    gemm_plan(view(a), view(b), view(c), how)(1.0F, a.data(), b.data(), 0.0F, c.data());
    EXPECT_EQ(check_same_bits(expected.values(), c.values()), "");
    for (const index_t count : {1, 4}) {
        std::vector<float> all(count * 60 * 30);
        gemm_batch(count, 1.0F, view(a), view(b), 0.0F, batched(col_major(all.data(), 60, 30), 60 * 30), how);
        EXPECT_TRUE(std::ranges::equal(std::span(all).last(std::size_t{60} * 30), expected.values().values));
    }
}

}  // namespace
}  // namespace pentad::test
