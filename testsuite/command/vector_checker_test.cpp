// `pentad check` takes no vector kernels from outside, so faults are put into a copy of the portable set.
#include "bench/check/vector_checker.hpp"

#include <gtest/gtest.h>

#include "kernels/catalog.hpp"

namespace pentad::bench {
namespace {

using detail::stepped;
using input = stepped<const float>;
using output = stepped<float>;

// The least preferred set runs on any CPU.
const detail::vector_set& portable = *detail::vector_catalog().back();
const detail::vector_kernels<float>& sound = portable.s;

template <class Kernel, class Faulty>
void expect_fault(Kernel detail::vector_kernels<float>::* kernel, Faulty faulty, const std::string& rule,
                  const std::string& smallest_case, const std::string& cause) {
    detail::vector_set set = portable;
    set.s.*kernel = faulty;
    const auto fault = check_vector_set(set);
    ASSERT_TRUE(fault) << rule;
    EXPECT_EQ(fault->rule, rule);
    for (const std::string& part : {"Smallest failing case: " + smallest_case, cause})
        EXPECT_NE(fault->message.find(part), std::string::npos) << fault->message;
}

using kernels = detail::vector_kernels<float>;

TEST(vector_checker, finds_one_wrong_tail) {
    const auto drops_last = [](index_t n, input x, input y, bool) noexcept {
        return sound.dot(n % 128 == 97 ? n - 1 : n, x, y, false);
    };
    expect_fault(&kernels::dot, drops_last, "lengths", "sdot - 97 1 0", "but should be");
}

TEST(vector_checker, finds_a_read_past_the_end) {
    const auto reads_pairs = [](index_t n, input x, input y, bool) noexcept {
        (void)*static_cast<const volatile float*>(y.at(n % 2 == 0 ? 0 : n));
        return sound.dot(n, x, y, false);
    };
    expect_fault(&kernels::dot, reads_pairs, "operand-bounds", "sdot - 1 1 0", "the page after y");
}

TEST(vector_checker, finds_a_write_between_elements) {
    const auto fills_gap = [](index_t n, input x, output y, bool) noexcept {
        if (n > 1) y.data[y.step > 0 ? 1 : -1] = 0;
        sound.copy(n, x, y, false);
    };
    expect_fault(&kernels::copy, fills_gap, "operand-bounds", "scopy - 2 1 0", "between the elements of y");
}

TEST(vector_checker, finds_a_changed_input) {
    const auto swaps = [](index_t n, input x, output y, bool) noexcept {
        sound.swap(n, {const_cast<float*>(x.data), x.step}, y);
    };
    expect_fault(&kernels::copy, swaps, "constant-inputs", "scopy - 1 1 0", "It changed x");
}

TEST(vector_checker, finds_an_order_that_follows_the_step) {
    const auto ascends = [](index_t n, input x) noexcept {
        return sound.sum_magnitudes(n, x.step < 0 ? input{x.at(n - 1), -x.step} : x);
    };
    expect_fault(&kernels::sum_magnitudes, ascends, "placement", "sasum - ", "steps of -1");
}

TEST(vector_checker, finds_a_read_of_y_at_beta_zero) {
    const auto always_scales = [](index_t n, float alpha, input x, float beta, output y, bool) noexcept {
        sound.scale(n, beta, y, false);
        sound.axpy(n, alpha, x, y);
    };
    expect_fault(&kernels::axpby, always_scales, "beta-zero", "saxpby - 23 1 0 beta=0", "nan");
}

TEST(vector_checker, finds_an_ignored_flag) {
    const auto reads_diagonal = [](const detail::matrix_vector<float>& given) noexcept {
        auto changed = given;
        changed.unit_diagonal = false;
        sound.triangle(changed);
    };
    expect_fault(&kernels::triangle, reads_diagonal, "lengths", "strmv LNU 1 1 0", "element 0 of x");
}

}  // namespace
}  // namespace pentad::bench
