// A method that only this file defines, with types of its own for A and for B, joins the engine as it is.
#include <gtest/gtest.h>

#include <atomic>
#include <optional>

#include "config/registry.hpp"
#include "frame/loops/engine.hpp"
#include "frame/loops/prepack.hpp"
#include "testsuite/loops/harness/circumstances.hpp"
#include "testsuite/loops/harness/draw.hpp"

namespace pentad::test {

// Fixed-point numbers, small enough that every sum below is exact in a float.
struct quarters {
    std::int8_t count;
    float value() const { return static_cast<float>(count) / 4; }
};
struct three_bytes {
    std::int8_t unused[2], count;
    float value() const { return count; }
};

}  // namespace pentad::test

template <>
inline constexpr pentad::detail::element_type pentad::detail::type_of<pentad::test::quarters>{100, 1};
template <>
inline constexpr pentad::detail::element_type pentad::detail::type_of<pentad::test::three_bytes>{101, 3};

namespace pentad::test::own_method {
namespace {

using namespace detail;

constexpr int tile_rows = 5, tile_cols = 3, k_group = 24;

/// Unlike any built-in layout: each row of a panel is one run along k, padded to whole groups.
template <class T, int Width>
void pack_rows(const pack_args& args) {
    const index_t length = round_up(args.k, k_group);
    for (index_t i = 0; i < round_up(args.extent, Width); ++i) {
        auto* const panel =
            reinterpret_cast<T*>(args.panels + i / Width * panel_bytes({sizeof(T), k_group}, Width, args.k));
        for (index_t p = 0; p < length; ++p)
            panel[i % Width * length + p] =
                i < args.extent && p < args.k ? *args.source.as<const T>().at(i, p) : T{};
    }
}

// Stands for a unit that must be set up on each thread, and that a callback may disturb.
thread_local bool is_set_up = false;
std::atomic<int> tiles_not_set_up = 0;

void multiply_tile(const tile_args<float>& t, const auxinfo_t& /*next*/) {
    if (!is_set_up) ++tiles_not_set_up;
    const index_t length = round_up(t.k, k_group);
    for (index_t j = 0; j < t.n; ++j)
        for (index_t i = 0; i < t.m; ++i) {
            float sum = 0;
            for (index_t p = 0; p < length; ++p)
                sum += reinterpret_cast<const quarters*>(t.a)[i * length + p].value() *
                       reinterpret_cast<const three_bytes*>(t.b)[j * length + p].value();
            float& c = t.c[i + j * t.ldc];
            c = t.alpha * sum + (t.beta == 0 ? 0 : t.beta * c);
        }
}

constexpr typed_method<float> method_with(const char* name, int macs_per_cycle, int entry_cycles) {
    return make_method<quarters, three_bytes, float>(
        {.name = name,
         .mr = tile_rows,
         .nr = tile_cols,
         .a = {{sizeof(quarters), k_group}, pack_rows<quarters, tile_rows>},
         .b = {{sizeof(three_bytes), k_group}, pack_rows<three_bytes, tile_cols>},
         .order = sum_order::own,
         .macs_per_cycle = macs_per_cycle,
         .entry_cycles = entry_cycles,
         .blocks = {.mc = 10, .kc = 96, .nc = 9},
         .enter = [](unit_state&) { is_set_up = true; },
         .leave = [](const unit_state&) { is_set_up = false; }},
        {.run = multiply_tile});
}

constexpr typed_method<float> fast = method_with("fast", 64, 2000), prompt = method_with("prompt", 8, 0);

config config_with_both() { return with_method(with_method(config_of({}), prompt), fast); }

template <class T>
struct factor_values {
    std::vector<T> elements;
    operand described;

    factor_values(index_t rows, index_t cols, random_source& random)
        : elements(static_cast<std::size_t>(rows * cols)) {
        for (T& x : elements) x.count = static_cast<std::int8_t>(random.between(-9, 9));
        const bool by_rows = random.one_in(2);
        described = operand_of<T>({elements.data(), by_rows ? cols : 1, by_rows ? 1 : rows}, rows, cols);
    }

    float operator()(index_t i, index_t j) const { return described.as<const T>().at(i, j)->value(); }
};

void add_thousand(void* /*state*/, strided<void> tile, index_t m, index_t n, index_t /*row*/,
                  index_t /*col*/) noexcept {
    is_set_up = false;
    for (index_t j = 0; j < n; ++j)
        for (index_t i = 0; i < m; ++i) *tile.as<float>().at(i, j) += 1000;
}

/// Returns the plan that it ran.
template <class A, class B>
plan check_product(const scenario& s, random_source& random) {
    const config tuning = config_with_both();
    const factor_values<A> a(s.m, s.k, random);
    const factor_values<B> b(s.k, s.n, random);
    dense<float> c(s.m, s.n * s.count, 6);
    const std::vector<float> bias = tabulate<float>(s.n, 1, [](index_t j, index_t) { return j - 7; }).values;
    const detail::epilogue steps = {
        .col_bias = {bias.data(), s.n}, .function = activation::relu, .on_tile = add_thousand};
    const strided<float> first_c = {c.values.data(), s.c.row_major ? s.n : 1, s.c.row_major ? 1 : s.m};
    const batch items = {s.count, {}, {}, {.stride = s.m * s.n}};
    problem p = {pentad::operation::gemm,       type_of<float>, a.described, b.described,
                 operand_of(first_c, s.m, s.n), 2.0F,           0.5F,        s.on_tile ? &steps : nullptr,
                 s.count > 1 ? &items : nullptr};

    std::optional<guarded_buffer> storage;
    prepacked layout;
    const auto prepack = [&](const operand& x) {
        const prepacker whole(x, tuning.methods_for(type_of<A>, type_of<B>).first(), tuning);
        return whole.pack_into(storage.emplace(whole.bytes()).end() - whole.bytes(), layout);
    };
    if (s.prepacked == side::left) p.a = prepack(p.a);
    if (s.prepacked == side::right) p.b = transposed(prepack(transposed(p.b)));

    const resources r = {&tuning, s.threads, s.l3_groups, s.forced};
    plan how = make_plan(p, r);
    const call_effects effects = call_under(s, [&](executor* threads) {
        if (s.count > 1) how = execute_batch(p, r, threads);
        else execute(p, how, r, threads);
    });
    EXPECT_EQ(effects.fault, "");
    EXPECT_FALSE(is_set_up);

    index_t wrong = 0;
    for (index_t j = 0; j < s.n; ++j)
        for (index_t i = 0; i < s.m; ++i) {
            double expected = 0.5 * 6;
            for (index_t q = 0; q < s.k; ++q) expected += 2.0 * a(i, q) * b(q, j);
            if (s.on_tile) expected = std::max(expected + bias.data()[j], 0.0) + 1000;
            for (index_t item = 0; item < s.count; ++item)
                wrong += first_c.at(i, j)[item * s.m * s.n] != expected;
        }
    EXPECT_EQ(wrong, 0) << text_of(s) << "\n" << text_of(how);
    return how;
}

TEST(own_method, runs_through_plans_threads_prepacking_epilogues_and_batches) {
    random_source random = random_for_this_test();
    std::array<int, 6> seen = {};
    for (int trial = 0; trial < 120 && !HasFailure(); ++trial) {
        scenario s = {.m = random.size_up_to(30), .n = random.size_up_to(30), .k = random.size_up_to(250)};
        s.c.row_major = random.one_in(2);
        s.on_tile = random.one_in(2);
        s.prepacked = random.pick({side::neither, side::neither, side::left, side::right});
        if (random.one_in(5)) s.count = 3;
        if (random.one_in(8)) s.supply = memory::none;
        if (random.one_in(2)) draw_threads(s, random);
        s.forced.sharing = random.pick({split::blocks, split::shared_b});
        const bool swaps = random.one_in(2);
        const plan how = swaps ? check_product<three_bytes, quarters>(s, random)
                               : check_product<quarters, three_bytes>(s, random);
        EXPECT_EQ(how.transpose, swaps);
        EXPECT_EQ(how.blocks.kc % k_group, 0);
        const std::array facts = {how.by == &fast,
                                  how.by == &prompt,
                                  how.sharing == split::shared_b,
                                  how.sharing == split::blocks && how.threads > 1,
                                  how.stage_c,
                                  s.k > how.blocks.kc};
        for (std::size_t i = 0; i < facts.size(); ++i) seen.at(i) += facts.at(i) ? 1 : 0;
    }
    for (const int count : seen) EXPECT_GT(count, 0) << testing::PrintToString(seen);
    EXPECT_EQ(tiles_not_set_up, 0);
}

plan plan_for(index_t m, index_t n, index_t k) {
    const config tuning = config_with_both();
    return make_plan({pentad::operation::gemm, type_of<float>, operand_of<quarters>({nullptr, 1, m}, m, k),
                      operand_of<three_bytes>({nullptr, 1, k}, k, n),
                      operand_of<float>({nullptr, 1, m}, m, n), 1.0F, 0.0F},
                     {&tuning});
}

TEST(own_method, is_chosen_by_its_cost) {
    // 2000 + x / 64 = x / 8 at about 18,300 multiply-adds, and k is padded to a multiple of 24.
    EXPECT_EQ(plan_for(10, 10, 168).by, &prompt);
    EXPECT_EQ(plan_for(10, 10, 169).by, &fast);
}

TEST(own_method, has_k_cut_at_multiples_of_its_group_and_of_16) {
    for (index_t k = 97; k < 400; ++k) EXPECT_EQ(plan_for(50, 50, k).blocks.kc % 48, 0) << k;
}

}  // namespace
}  // namespace pentad::test::own_method
