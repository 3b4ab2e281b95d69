// Epilogues, prepacked operands, batches and integers. bfloat16 takes part in every test of gemm.
#include <gtest/gtest.h>

#include "testsuite/loops/harness/draw.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

bool is_integer(const subject& kernel) { return kernel.type == element::i8; }

void draw_prepacked(scenario& s, random_source& random) {
    s.prepacked = random.pick({side::left, side::right});
}

TEST(epilogue, runs_exactly_once_on_each_element) { verify_each_kernel(80, draw_epilogue); }

TEST(epilogue, runs_once_when_threads_split_k) {
    verify_each_kernel(16, [](scenario& s, random_source& random) {
        draw_epilogue(s, random);
        draw_threads(s, random);
        s.forced.sharing = split::depth;
        s.blocks.kc = 16;
    });
}

TEST(epilogue, runs_when_there_is_nothing_to_multiply) {
    verify_each_kernel(12, [](scenario& s, random_source& random) {
        draw_epilogue(s, random);
        if (random.one_in(2)) s.k = 0;
        else s.alpha = scalar::zero;
    });
}

TEST(epilogue, passes_nan_through) {
    verify_each_kernel(16, [](scenario& s, random_source& random) {
        draw_epilogue(s, random);
        s.data = data_kind::non_finite;
    });
}

TEST(prepacked, operands_give_the_product) {
    verify_each_kernel(60, [](scenario& s, random_source& random) {
        draw_prepacked(s, random);
        if (random.one_in(3)) draw_epilogue(s, random);
        if (random.one_in(3)) draw_tiny_caches(s, random);
        if (random.one_in(20)) s.k = 0;
    });
}

TEST(prepacked, padding_raises_no_false_flag) {
    verify_each_kernel(20, [](scenario& s, random_source& random) {
        draw_prepacked(s, random);
        s.data = random.pick({data_kind::infinite, data_kind::non_finite});
    });
}

TEST(batch, has_the_bits_of_separate_calls) {
    verify_each_kernel(40, [](scenario& s, random_source& random) {
        draw_batch(s, random);
        if (random.one_in(2)) draw_threads(s, random);
        if (random.one_in(4)) s.data = data_kind::non_finite;
        if (random.one_in(20)) s.alpha = scalar::zero;
        s.k = std::min<index_t>(s.k, 33);
    });
}

TEST(batch, of_many_tiny_problems) {
    verify_each_kernel(6, [](scenario& s, random_source& random) {
        draw_batch(s, random);
        s.count = random.between(30, 100);
        for (index_t* extent : {&s.m, &s.n, &s.k}) *extent = random.between(1, 8);
        if (random.one_in(2)) draw_threads(s, random);
    });
}

TEST(batch, shares_an_operand_whose_tiles_run_down_c) {
    verify_each_kernel(6, [](scenario& s, random_source& random) {
        draw_batch(s, random);
        s.batch = batching::strided;
        s.shared = side::left;
        s.m = random.between(150, 200);
        s.n = random.between(2, 9);
        s.k = random.between(2, 8);
        s.forced = {.route = detail::path::direct, .a = detail::a_access::copied, .transpose = 0};
    });
}

TEST(int8, is_exact_at_the_extremes) {
    verify_each_kernel(
        300,
        [](scenario& s, random_source& random) {
            s.data = data_kind::extreme;
            if (random.one_in(8)) s.k = random.between(100, 700);
            if (random.one_in(4)) draw_prepacked(s, random);
        },
        is_integer);
}

TEST(int8, wraps_past_32_bits) {
    verify_each_kernel(
        8,
        [](scenario& s, random_source&) {
            s.data = data_kind::extreme;
            s.m = s.n = 2;
            s.k = 70000;
            s.blocks = {};
            s.unsigned_a = s.unsigned_b = true;
            s.a_zero = s.b_zero = 255;
        },
        is_integer);
}

}  // namespace
}  // namespace pentad::test
