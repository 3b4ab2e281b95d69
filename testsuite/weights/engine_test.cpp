// Every set of the weights' kernels on every format, in guarded memory.
#include <gtest/gtest.h>

#include <cfenv>
#include <pentad/bfloat16.hpp>

#include "config/cpu.hpp"
#include "config/registry.hpp"
#include "frame/weights/linear.hpp"
#include "kernels/catalog.hpp"
#include "testsuite/kernels/software_unit.hpp"
#include "testsuite/kernels/twins.hpp"
#include "testsuite/support/effort.hpp"
#include "testsuite/support/exact.hpp"
#include "testsuite/support/matrix.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/weights/shipped.hpp"
#include "testsuite/weights/twins.hpp"

namespace pentad::test {
namespace {

using detail::packed_weights;
using detail::weight_block;

struct weights_engine : testing::Test {
    random_source random = random_for_this_test();
    detail::config tuning = detail::automatic_config();

    /// Each set comes with the sgemm that rounds as it does, on whose five loops it decodes.
    void for_each_set_and_kind(int repeats, const std::function<void(int)>& body) {
        std::vector<const detail::weight_set*> sets(detail::weight_catalog().begin(),
                                                    detail::weight_catalog().end());
        std::vector<const detail::method*> methods(detail::catalog().begin(), detail::catalog().end());
        if (!is_quick()) {
            for (const detail::weight_set* twin : weight_twins()) sets.push_back(twin);
            methods.insert(methods.end(), twins().begin(), twins().end());
        }
        for (const detail::weight_set* kernels : sets) {
            if (!detail::is_usable(kernels->needs)) continue;
            SCOPED_TRACE(kernels->name);
            const auto suits = [&](const detail::method* each) {
                return each->a.type == detail::type_of<float> && detail::is_runnable(each->needs) &&
                       each->lanes == kernels->exact->lanes &&
                       (each->order == detail::sum_order::fused_chain) == kernels->exact->is_fused;
            };
            tuning = with_method(detail::automatic_config(), **std::ranges::find_if(methods, suits));
            tuning = with_blocksizes(tuning, detail::type_of<float>, {.kc = 96});
            tuning.weights = kernels;
            for (int turn = 0; turn < shipped_kinds * std::max(repeats * effort(), 1.0) && !HasFailure();
                 ++turn)
                body(turn % shipped_kinds);
        }
    }

    shipped draw(int kind, bytes_drawn drawn = bytes_drawn::tame) {
        return {kind, random.size_up_to(is_quick() ? 40 : 90), random.between(1, 400), drawn, random};
    }
    packed_weights pack(const shipped& w) const {
        return {w.source(), *tuning.weights, {tuning, {.threads = 2}, nullptr}};
    }

    /// In any layout, on any threads, and if it is exact on either path.
    template <class T = float>
    dense<T> layer(const dense<float>& x, const packed_weights& w, bool may_round,
                   detail::linear_call call = {}) {
        matrix<float> stored_x(x, random_layout(random, true));
        const matrix<T> y(dense<T>(x.m, w.outputs, poison<T>()), random_layout(random, true));
        stored_x.freeze();
        call.x = operand_of(stored_x.input(), x.m, x.n), call.y = operand_of(y.output(), x.m, w.outputs);
        call.w = &w, call.may_round = may_round;
        tuning.planner.decoding_min_tokens = random.pick({0, 1000});
        tuning.planner.matrix_unit_min_tokens = random.pick({0, 0, 1000});
        const detail::resources r = {
            &tuning, static_cast<int>(random.between(1, 3)), 1, {.all_threads = true}};
        execute(call, plan_linear(call, r), r, nullptr);
        EXPECT_TRUE(y.gaps_intact());
        return y.values();
    }

    dense<float> draw_tokens(const shipped& w) {
        return random_dense<float>(random.size_up_to(is_quick() ? 6 : 37), w.values.n, random);
    }
};

/// As docs/guarantees.md says that it is done.
dense<float> rounded(dense<float> x) {
    for (index_t t = 0; t < x.m; ++t) {
        for (const detail::range block : detail::blocks({0, x.n}, weight_block)) {
            float size = 0;
            for (index_t k = block.first; k < block.last; ++k) size = std::max(size, std::abs(x(t, k)));
            for (index_t k = block.first; size > 0 && k < block.last; ++k) {
                const float steps = x(t, k) / size * 127;
                const float nearest = std::trunc(steps + std::copysign(0.5F, steps)) * (size / 127);
                EXPECT_LE(std::abs(nearest - x(t, k)), size / 253);
                x(t, k) = nearest;
            }
        }
    }
    return x;
}

void expect_rounded_product(const dense<float>& x, const shipped& w, const dense<float>& y) {
    const dense<float> bytes = rounded(x);
    for (index_t t = 0; t < y.m; ++t) {
        for (index_t r = 0; r < y.n; ++r) {
            double sum = 0, magnitude = 0;
            for (index_t k = 0; k < x.n; ++k)
                sum += double{bytes(t, k)} * w.values(r, k),
                    magnitude += std::abs(bytes(t, k)) * w.magnitudes(r, k);
            ASSERT_LE(std::abs(y(t, r) - sum),
                      (static_cast<double>(x.n) / weight_block + 10) * 0x1p-24 * magnitude)
                << w.name << " at " << t << ", " << r;
        }
    }
}

dense<float> one_row(const dense<float>& x, index_t row) {
    return tabulate<float>(1, x.n, [&](index_t, index_t j) { return x(row, j); });
}

TEST_F(weights_engine, any_bytes_decode_as_their_format_says) {
    for_each_set_and_kind(4, [&](int kind) {
        const shipped w = draw(kind, bytes_drawn::any);
        const packed_weights packed = pack(w);
        const matrix<float> panel(dense<float>(packed.lanes(), w.values.n));
        for (index_t r = 0; r < w.values.m; ++r) {
            if (r % packed.lanes() == 0)
                packed.kernels.exact->decode[static_cast<int>(packed.layout)](
                    packed.panels_from(r), 0, w.values.n, panel.data(), panel.cs());
            for (index_t k = 0; k < w.values.n; ++k)
                ASSERT_PRED2(is_same_value, panel(r % packed.lanes(), k), w.values(r, k))
                    << w.name << " at " << r << ", " << k;
        }
        // Whatever they are, they are safe to run.
        for (const bool may_round : {false, true})
            layer(random_dense<float>(2, w.values.n, random), packed, may_round);
    });
}

TEST_F(weights_engine, exact_is_the_float_product_and_raises_no_false_flag) {
    for_each_set_and_kind(2, [&](int kind) {
        const shipped w = draw(kind);
        const packed_weights packed = pack(w);
        const dense<float> x = draw_tokens(w);
        std::feclearexcept(FE_ALL_EXCEPT);
        const dense<float> y = layer(x, packed, !w.has_codes());
        EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO), 0) << w.name;
        EXPECT_EQ(check_product(1, x, transposed(w.values), 0, y, y), "") << w.name;
    });
}

TEST_F(weights_engine, rounded_is_the_product_with_the_rounded_tokens) {
    for_each_set_and_kind(2, [&](int kind) {
        const shipped w = draw(kind);
        const dense<float> x = draw_tokens(w);
        if (w.has_codes()) expect_rounded_product(x, w, layer(x, pack(w), true));
    });
}

TEST_F(weights_engine, the_largest_codes_and_bytes_do_not_saturate) {
    for_each_set_and_kind(8, [&](int kind) {
        const shipped w(kind, 3, 64, bytes_drawn::extreme, random);
        const auto x = tabulate<float>(
            random.pick({1, 5}), w.values.n,
            [sign = random.pick({1, -1})](index_t t, index_t) { return t % 2 == 0 ? sign : -sign; });
        if (w.has_codes()) expect_rounded_product(x, w, layer(x, pack(w), true));
    });
}

TEST_F(weights_engine, a_token_depends_on_no_other_and_not_on_threads_or_paths) {
    for_each_set_and_kind(2, [&](int kind) {
        const shipped w = draw(kind);
        const packed_weights packed = pack(w);
        const bool may_round = random.one_in(2);
        dense<float> x = draw_tokens(w);
        const dense<float> y = layer(x, packed, may_round);
        const index_t token = random.between(0, x.m - 1);
        EXPECT_EQ(check_same_bits(layer(one_row(x, token), packed, may_round), one_row(y, token)), "")
            << w.name;

        x(token, random.between(0, x.n - 1)) = random.pick<float>({NAN, INFINITY, -INFINITY});
        const dense<float> spoilt = layer(x, packed, may_round);
        for (index_t t = 0; t < y.m; ++t) {
            for (index_t r = 0; r < y.n; ++r)
                ASSERT_TRUE(t == token ? !std::isfinite(spoilt(t, r)) : spoilt(t, r) == y(t, r))
                    << w.name << " at " << t << ", " << r;
        }
    });
}

TEST_F(weights_engine, a_matrix_unit_is_asked_for_only_by_many_rounded_tokens) {
    if (weight_twins().empty()) GTEST_SKIP() << "this architecture has no matrix unit";
    static int asked = 0;
    static bool answer = false;
    tuning.weights = weight_twins().back();
    tuning.asks_for = [](cpu_features) noexcept { return ++asked, answer; };
    if (!detail::is_runnable(tuning.weights->needs)) GTEST_SKIP() << "the twin needs FMA";
    shipped w(0, 1, 32, bytes_drawn::tame, random);
    for (int kind = 1; !w.has_codes(); ++kind) w = shipped(kind, 20, 64, bytes_drawn::tame, random);
    const packed_weights packed = pack(w);
    const auto uses_of_unit = [&](index_t tokens, bool may_round) {
        const dense<float> x = random_dense<float>(tokens, w.values.n, random);
        dense<float> y(tokens, w.values.m);
        const detail::linear_call call = {.x = detail::operand_of<const float>({&x(0, 0), 1, x.m}, x.m, x.n),
                                          .y = detail::operand_of<float>({&y(0, 0), 1, y.m}, y.m, y.n),
                                          .w = &packed,
                                          .may_round = may_round};
        const long before = software_unit::products_so_far();
        execute(call, plan_linear(call, {&tuning}), {&tuning}, nullptr);
        if (may_round) expect_rounded_product(x, w, y);
        return software_unit::products_so_far() - before;
    };
    EXPECT_EQ(uses_of_unit(1, true) + uses_of_unit(20, false) + asked, 0);
    EXPECT_EQ(uses_of_unit(20, true), 0);
    EXPECT_GT(asked, 0);
    answer = true;
    EXPECT_GT(uses_of_unit(20, true), 0);
    EXPECT_EQ(software_unit::config().palette, 0);
}

TEST_F(weights_engine, a_lone_token_has_the_same_bits_on_whole_strips) {
    for_each_set_and_kind(4, [&](int kind) {
        const shipped w(kind, 2 * detail::strip_outputs, 40, bytes_drawn::tame, random);
        if (w.has_codes()) return;
        const packed_weights packed = pack(w);
        const dense<float> x = random_dense<float>(2, w.values.n, random);
        EXPECT_EQ(check_same_bits(layer(one_row(x, 1), packed, false), one_row(layer(x, packed, false), 1)),
                  "")
            << w.name;
    });
}

TEST_F(weights_engine, rounding_keeps_tiny_huge_and_zero_blocks_in_any_rounding_mode) {
    for_each_set_and_kind(1, [&](int kind) {
        const shipped w(kind, 5, 32, bytes_drawn::tame, random);
        if (!w.has_codes()) return;
        const float size = random.pick({0.0F, 0x1p-125F, 0x1p100F});
        dense<float> x(1, w.values.n);
        x(0, 3) = size, x(0, 4) = -size;
        const packed_weights packed = pack(w);
        std::fesetround(random.pick({FE_UPWARD, FE_DOWNWARD, FE_TONEAREST}));
        const dense<float> y = layer(x, packed, true);
        std::fesetround(FE_TONEAREST);
        for (index_t r = 0; r < y.n; ++r)
            EXPECT_NEAR(y(0, r), (double{w.values(r, 3)} - w.values(r, 4)) * size,
                        1e-4 * size * (w.magnitudes(r, 3) + w.magnitudes(r, 4) + 1))
                << w.name;
    });
}

TEST_F(weights_engine, a_gate_multiplies_after_the_epilogue_and_y_is_rounded_once) {
    for_each_set_and_kind(1, [&](int kind) {
        const shipped w = draw(kind);
        const shipped up(kind, w.values.m, w.values.n, bytes_drawn::tame, random);
        const packed_weights packed = pack(w), packed_up = pack(up);
        const bool may_round = random.one_in(2);
        const dense<float> x = draw_tokens(w), bias = random_dense<float>(2 * w.values.m, 1, random);
        const detail::epilogue after = {.col_bias = {&bias(0, 0), w.values.m}, .function = activation::silu};
        const detail::epilogue after_up = {.col_bias = {&bias(w.values.m, 0), w.values.m}};
        const detail::linear_call gated = {
            .x = {}, .y = {}, .w = nullptr, .after = &after, .up = &packed_up, .after_up = &after_up};
        const dense<float> first = layer(x, packed, may_round), second = layer(x, packed_up, may_round),
                           y = layer(x, packed, may_round, gated);
        const dense<float16> halves = layer<float16>(x, packed, may_round, gated);
        const dense<bfloat16> upper_halves = layer<bfloat16>(x, packed, may_round, gated);
        for (index_t t = 0; t < y.m; ++t) {
            for (index_t r = 0; r < y.n; ++r) {
                const double a = first(t, r) + bias(r, 0), b = second(t, r) + bias(y.n + r, 0);
                ASSERT_NEAR(y(t, r), a / (1 + std::exp(-a)) * b, 9 * 0x1p-24 * std::abs(a * b)) << w.name;
                ASSERT_EQ(halves(t, r).bits, to_float16(y(t, r)).bits);
                ASSERT_EQ(upper_halves(t, r).bits, to_bfloat16(y(t, r)).bits);
            }
        }
    });
}

TEST_F(weights_engine, every_float_is_narrowed_as_the_scalar_functions_do) {
    std::vector<float> all;
    for (std::uint32_t upper = 0; upper < 1U << 16U; upper += is_quick() ? 37 : 1)
        for (const std::uint32_t lower : {0U, 0xfffU, 0x1000U, 0x1001U, 0x3000U, 0x8000U, 0xf000U})
            all.push_back(std::bit_cast<float>(upper << 16U | lower));
    std::vector<std::uint16_t> narrow(all.size());
    for_each_set_and_kind(0, [&](int kind) {
        if (kind > 1) return;
        const detail::operand to = {narrow.data(),
                                    std::ssize(all),
                                    1,
                                    1,
                                    0,
                                    kind == 0 ? detail::type_of<float16> : detail::type_of<bfloat16>};
        tuning.weights->exact->deliver(to, all.data(), nullptr, 0);
        for (std::size_t i = 0; i < all.size(); ++i)
            ASSERT_EQ(narrow[i], kind == 0 ? to_float16(all[i]).bits : to_bfloat16(all[i]).bits) << all[i];
    });
}

TEST_F(weights_engine, they_stay_about_as_small_as_they_came) {
    for (int turn = 0; turn < shipped_kinds + 40 * effort(); ++turn) {
        const shipped w(turn < shipped_kinds ? turn : shipped_kinds - 1 - turn % 2, 16, 512,
                        bytes_drawn::tame, random);
        EXPECT_LE(100 * pack(w).bytes(), 115 * w.shipped_bytes()) << w.name;
    }
}

}  // namespace
}  // namespace pentad::test
