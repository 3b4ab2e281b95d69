// Every way to compute a product keeps every numerical promise, with every kernel.
#include <gtest/gtest.h>

#include "testsuite/loops/harness/draw.hpp"
#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

using detail::forcing;

void add_routes(std::vector<forcing>& ways, const subject& kernel) {
    ways.push_back({.route = path::packed});
    if (kernel.has_tiny_path()) ways.push_back({.route = path::tiny});
    if (kernel.offers.thin_by_rows) ways.push_back({.route = path::thin});
    if (kernel.offers.dot) ways.push_back({.route = path::dot});
    if (kernel.offers.stream) ways.push_back({.route = path::stream});
    if (!kernel.offers.row_panel) return;
    for (const a_access a : {a_access::in_place, a_access::copied_in_first_tile, a_access::copied})
        for (const std::int8_t copy_b : {0, 1}) {
            if (a == a_access::copied_in_first_tile && !kernel.offers.copying_tile) continue;
            if (copy_b == 0 && (kernel.type == element::bf16 || kernel.type == element::f16))
                continue;  // B has to be widened
            ways.push_back({.route = path::direct, .a = a, .copy_b = copy_b});
        }
}

/// Every way that the kernel's tiles allow, plain and transposed, alone or with each split.
std::vector<forcing> ways_of(const subject& kernel, bool threaded) {
    std::vector<forcing> routes, ways;
    add_routes(routes, kernel);
    for (forcing way : routes)
        for (const std::int8_t transpose : {0, 1}) {
            way.transpose = transpose;
            way.sharing = split::automatic;
            way.all_threads = threaded;
            if (!threaded) ways.push_back(way);
            for (const split sharing : {split::blocks, split::shared_b, split::depth}) {
                way.sharing = sharing;
                const bool exists = way.route != path::tiny &&
                                    (sharing != split::shared_b || way.route == path::packed) &&
                                    (sharing != split::depth || kernel.offers.fold);
                if (threaded && exists) ways.push_back(way);
            }
        }
    return ways;
}

bool follows(const detail::plan& how, const forcing& way) {
    return how.route == way.route && how.transpose == (way.transpose == 1) &&
           (way.a == a_access::automatic || how.a == way.a) &&
           (way.copy_b < 0 || how.copy_b == (way.copy_b == 1)) &&
           (way.sharing == split::automatic || (how.sharing == way.sharing && how.threads > 1));
}

/// Draws until the plan does as it is told.
void verify_way(const subject& kernel, const forcing& way, const adjustment& adjust, random_source& random) {
    constexpr int most_draws = 2000;
    scenario s;
    for (int draws = 0; draws < most_draws; ++draws) {
        s = draw_small(kernel, random);
        if (random.one_in(2)) draw_tiny_blocks(s, kernel, random);
        if (random.one_in(3)) draw_tiny_caches(s, random);
        if (way.all_threads) draw_threads(s, random);
        // Dot tiles have long k blocks, and a split needs two.
        if (way.route == path::dot && way.sharing == split::depth) {
            s.m = random.between(1, 5);
            s.n = random.between(1, 3);
            s.k = random.size_up_to(10000);
        }
        s.forced = way;
        adjust(s, random);
        if (follows(plan_of(made_valid(s)), way)) return verify(s);
    }
    fail("no plan does as this case forces", s, plan_of(made_valid(s)));
}

/// Each way runs `count` times on one thread, and once with each split.
void verify_every_way(int count, const adjustment& adjust) {
    random_source random = random_for_this_test();
    int verified = 0;
    for (const subject& kernel : subjects())
        for (const bool threaded : {false, true})
            for (const forcing& way : ways_of(kernel, threaded))
                for (int i = 0; i < (threaded ? 1 : count) && !has_failed_enough(); ++i)
                    if (is_chosen(random.bits())) verify_way(kernel, way, adjust, random), ++verified;
    EXPECT_GT(verified, 0);
}

void verify_every_way(data_kind data) {
    verify_every_way(2, [=](scenario& s, random_source&) { s.data = data; });
}

TEST(paths, are_accurate_and_have_the_same_bits) {
    verify_every_way(6, [](scenario&, random_source&) {});
}

TEST(paths, touch_nothing_between_columns) {
    verify_every_way(2, [](scenario& s, random_source&) {
        s.a.fenced = s.b.fenced = s.c.fenced = true;
        // Each line takes a mapping, so a long k must run along the lines.
        if (s.k > 100) {
            s.a.row_major = true;
            s.b.row_major = false;
        }
    });
}

TEST(paths, carry_nan_and_inf_to_the_right_elements) { verify_every_way(data_kind::non_finite); }
TEST(paths, raise_no_false_flag) { verify_every_way(data_kind::infinite); }
TEST(paths, keep_subnormals) { verify_every_way(data_kind::subnormal); }
TEST(paths, give_zeros_their_signs) { verify_every_way(data_kind::zeros); }

TEST(paths, follow_the_rounding_mode) {
    verify_every_way(2, [](scenario& s, random_source& random) {
        s.mode = random.pick({rounding::up, rounding::down, rounding::to_zero});
        if (random.one_in(4)) s.data = data_kind::zeros;
    });
}

TEST(paths, hold_for_other_addresses_and_scalars) {
    verify_each_kernel(30, [](scenario& s, random_source& random) {
        s.foreign_plan = true;
        if (random.one_in(4)) s.alpha = scalar::zero;
    });
}

/// Small caches make the wide operand count as far away, which changes the order in which its rows are read.
TEST(paths, stream_a_wide_operand_past_a_few_columns) {
    verify_each_kernel(40, [](scenario& s, random_source& random) {
        s.forced = {.route = random.pick({path::automatic, path::dot, path::stream}),
                    .a = random.pick({a_access::in_place, a_access::copied_in_first_tile})};
        s.m = random.between(12, 110);
        s.n = random.pick<index_t>({1, 1, 2, 3, 4, 4, 5, 8, 11, 16});
        s.k = random.between(16, 200);
        s.a.row_major = s.forced.route == path::automatic ? random.one_in(2) : s.forced.route == path::dot;
        s.a.step = 1;
        s.data = random.pick({data_kind::random, data_kind::infinite, data_kind::zeros});
        if (random.one_in(3)) s.alpha = s.beta = scalar::one;
        if (!random.one_in(3)) draw_tiny_caches(s, random);
    });
}

TEST(paths, copy_either_side_of_a_tiny_c_for_the_dot_tiles) {
    verify_each_kernel(30, [](scenario& s, random_source& random) {
        s.forced = {};
        s.m = random.between(2, 4), s.n = random.between(2, 4), s.k = random.between(20, 90);
        s.blocks.kc = 16;
        s.a.step = s.b.step = 1;
        s.a.fenced = s.b.fenced = random.one_in(3);
    });
}

/// Past the rows and the k that a thin tile takes at once, and with every count of columns up to its most.
TEST(paths, read_a_narrow_operand_where_it_lies) {
    verify_each_kernel(
        90,
        [](scenario& s, random_source& random) {
            s.forced.route = path::thin;
            s.n = random.one_in(2) ? random.between(1, 4)
                                   : random.between(1, method_of(s).by->thin.most_cols + 2);
            s.m = s.n + random.size_up_to(s.n > 4 ? 140 : 2200);
            s.k = random.size_up_to(s.m * s.n > 400 ? 200 : 9000);
            s.a = {.row_major = s.type == element::bf16 || random.one_in(2), .at_start = random.one_in(4)};
            if (random.one_in(4)) s.data = data_kind::extreme;
            if (random.one_in(4)) s.prepacked = side::left;
            if (random.one_in(6)) draw_epilogue(s, random);
        },
        [](const subject& kernel) { return kernel.offers.thin_by_rows; });
}

TEST(paths, fit_the_longest_k_blocks_in_the_reserve) {
    verify_each_kernel(2, [](scenario& s, random_source& random) {
        s.forced = {.route = path::direct, .a = a_access::copied, .copy_b = 1};
        s.blocks = {.kc = random.pick<index_t>({256, 512, 1024})};
        s.m = 9, s.n = 2, s.k = 4200;
        s.a = {.row_major = true};
        s.supply = memory::none;
    });
}

TEST(same_bits, for_one_to_eight_threads) {
    random_source random = random_for_this_test();
    for (const subject& kernel : subjects())
        for (int shape = 0; shape < 3; ++shape) {
            scenario s = draw_small(kernel, random);
            draw_tiny_blocks(s, kernel, random);
            draw_threads(s, random);
            for (s.threads = 1; s.threads <= 8; ++s.threads) {
                s.l3_groups = std::min(s.l3_groups, s.threads);
                verify_some(s);
            }
        }
}

TEST(same_bits, for_any_alignment_and_leading_dimension) {
    verify_each_kernel(40, [](scenario& s, random_source& random) {
        s.forced = {};
        const index_t ld = random.pick<index_t>({128, 256, 512, 1024}) + random.pick({0, 0, 0, 1});
        const auto place = [&](layout& how, index_t m, index_t n) {
            how = {.row_major = how.row_major, .at_start = true, .shift = random.between(0, 16)};
            how.pad = std::max<index_t>(ld - (how.row_major ? n : m), 0);
        };
        place(s.a, s.m, s.k);
        place(s.b, s.k, s.n);
        place(s.c, s.m, s.n);
    });
}

TEST(same_bits, for_any_stride_of_a_vector) {
    verify_each_kernel(60, [](scenario& s, random_source& random) {
        s.forced = {};
        s.k = random.size_up_to(300);
        s.m = random.size_up_to(40);
        s.n = random.one_in(4) ? 1 : random.size_up_to(40);
        *random.pick({&s.m, &s.n}) = 1;
    });
}

}  // namespace
}  // namespace pentad::test
