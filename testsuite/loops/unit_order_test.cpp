// Each instruction for bfloat16 sums exactly as docs/guarantees.md says, subnormals included.
#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <pentad/bfloat16.hpp>

#include "frame/loops/engine.hpp"
#include "testsuite/loops/harness/subjects.hpp"
#include "testsuite/support/effort.hpp"
#include "testsuite/support/model.hpp"

namespace pentad::test {
namespace {

float flush(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x; }

/// One row of A and one column of B, padded with zeros.
struct factors {
    const dense<float>&a, &b;
    index_t i, j;

    float fma(index_t p, float sum) const {
        return p < a.n ? flush(std::fma(flush(a(i, p)), flush(b(p, j)), sum)) : sum + 0.0F;
    }
    float product(index_t p) const { return fma(p, -0.0F); }
};

float sum_of_vdpbf16ps(const factors& x) {
    float sum = 0;
    for (index_t p = 0; p < x.a.n; p += 2) sum = x.fma(p, x.fma(p + 1, sum));
    return sum;
}

float sum_of_amx(const factors& x) {
    float sum = 0;
    for (index_t first = 0; first < x.a.n; first += 32) {
        float even = 0, odd = 0;
        for (index_t p = first; p < first + 32; p += 2) even = x.fma(p, even), odd = x.fma(p + 1, odd);
        sum = flush(sum + flush(even + odd));
    }
    return sum;
}

float add_to_odd(float x, float y) {
    const volatile float not_before_the_mode = x;
    std::fesetround(FE_TOWARDZERO);
    std::feclearexcept(FE_INEXACT);
    const volatile float truncated = not_before_the_mode + y;
    const std::uint32_t sticky = std::fetestexcept(FE_INEXACT) != 0 ? 1 : 0;
    std::fesetround(FE_TONEAREST);
    return flush(std::bit_cast<float>(std::bit_cast<std::uint32_t>(float{truncated}) | sticky));
}

float sum_of_bfmmla(const factors& x) {
    float sum = 0;
    for (index_t p = 0; p < (x.a.n + 3) / 4 * 4; p += 2)
        sum = add_to_odd(sum, add_to_odd(x.product(p), x.product(p + 1)));
    return sum;
}

auto model_for(std::string_view name) {
    return name.ends_with("amx_bf16gemm")   ? sum_of_amx
           : name.starts_with("neon_bf16_") ? sum_of_bfmmla
                                            : sum_of_vdpbf16ps;
}

TEST(bfloat16_units, sum_in_their_documented_order) {
    random_source random = random_for_this_test();
    int checked = 0;
    for (const subject& kernel : subjects()) {
        if (kernel.type != element::bf16 || kernel.by->order != detail::sum_order::own) continue;
        const detail::config tuning = config_of(kernel.base());
        // The second pair of scales makes subnormal products and sums, and the third subnormal inputs.
        for (const auto& [a_scale, b_scale] : {std::pair{0, 0}, {-60, -58}, {-122, 100}}) {
            const index_t m = 33, n = 5, k = random.between(65, 99);
            const auto draw = [&](index_t rows, index_t cols, int scale) {
                return tabulate<bfloat16>(rows, cols, [&](index_t, index_t) {
                    return to_bfloat16(
                        std::ldexp(random.value<float>(), scale - static_cast<int>(random.between(0, 9))));
                });
            };
            const dense<bfloat16> a_by_rows = draw(k, m, a_scale), b = draw(k, n, b_scale);
            const dense<float> wide_a = transposed(widened(a_by_rows)), wide_b = widened(b);
            // Adding +0, as alpha's FMA does, hides the sign of a zero.
            const auto expected = tabulate<float>(m, n, [&](index_t i, index_t j) {
                return 2 * model_for(kernel.name)({wide_a, wide_b, i, j}) + 0.0F;
            });
            for (const path route : {path::packed, path::thin}) {
                dense<float> c(m, n);
                const detail::problem p = detail::problem_of<bfloat16>(
                    {m, n, k, {&a_by_rows(0, 0), k, 1}, {&b(0, 0), 1, k}, {&c(0, 0), 1, m}, 2, 0});
                const detail::resources r = {.tuning = &tuning, .forced = {.route = route}};
                execute(p, make_plan(p, r), r, nullptr);
                EXPECT_EQ(check_same_bits(expected, c), "") << kernel.name << " at a scale of 2^" << a_scale;
                ++checked;
            }
        }
    }
    if (checked == 0) GTEST_SKIP() << "no instruction for bfloat16 runs here, and a quick run has no twins";
}

}  // namespace
}  // namespace pentad::test
