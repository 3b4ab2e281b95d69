// The structured operations. In every case, whatever must not be read or written holds a signalling NaN: the
// other triangle, a unit diagonal, and the imaginary part of a Hermitian one.
#include <numeric>

#include <gtest/gtest.h>

#include "testsuite/loops/harness/draw.hpp"
#include "testsuite/loops/harness/subjects.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

void verify_every_operation(int count, const adjustment& adjust) {
    verify_each_kernel(
        count,
        [&](scenario& s, random_source& random) {
            s.op = random.pick({operation::symm, operation::hemm, operation::gemmt, operation::syrk,
                                operation::herk, operation::her2k, operation::trmm, operation::trmm,
                                operation::trsm, operation::trsm});
            s.k = std::min<index_t>(s.k, 30);
            adjust(s, random);
        },
        has_level3);
}

void verify_every_operation(data_kind data) {
    verify_every_operation(50, [=](scenario& s, random_source&) { s.data = data; });
}

TEST(level3, is_accurate_and_has_the_same_bits) {
    verify_every_operation(100, [](scenario& s, random_source& random) {
        if (random.one_in(3)) draw_tiny_caches(s, random);
    });
}

TEST(level3, has_the_same_bits_on_the_tiny_path) {
    verify_every_operation(100, [](scenario& s, random_source& random) {
        s.op = random.pick(
            {operation::symm, operation::hemm, operation::syrk, operation::herk, operation::her2k});
        s.m = random.size_up_to(50), s.n = random.size_up_to(50), s.k = random.size_up_to(30);
        s.forced.route = path::tiny;
    });
}

TEST(level3, has_the_same_bits_when_a_short_k_runs_down_a_triangle) {
    verify_every_operation(20, [](scenario& s, random_source& random) {
        if (random.one_in(2)) draw_threads(s, random);
        s.op = random.pick({operation::syrk, operation::herk, operation::her2k});
        s.m = s.n = random.between(40, 170), s.k = random.size_up_to(16);
        s.forced.route = path::direct;
    });
}

TEST(level3, has_the_same_bits_on_any_threads) { verify_every_operation(50, draw_threads); }

TEST(level3, has_the_same_bits_when_threads_split_k) {
    verify_every_operation(20, [](scenario& s, random_source& random) {
        draw_threads(s, random);
        s.op = random.pick({operation::hemm, operation::gemmt, operation::herk, operation::her2k});
        s.forced.sharing = split::depth;
        s.blocks.kc = 4;
        s.m = std::min<index_t>(s.m, 20);
    });
}

TEST(level3, gram_matrices_have_the_same_bits_in_dot_tiles) {
    verify_every_operation(10, [](scenario& s, random_source& random) {
        if (random.one_in(2)) draw_threads(s, random);
        s.forced = {.all_threads = s.forced.all_threads};
        s.op = random.pick({operation::syrk, operation::herk, operation::her2k});
        s.m = s.n = random.size_up_to(40), s.k = random.between(100, 300);
        s.a = {.row_major = true}, s.b = {};
    });
}

TEST(level3, touches_nothing_between_columns) {
    verify_every_operation(30,
                           [](scenario& s, random_source&) { s.a.fenced = s.b.fenced = s.c.fenced = true; });
}

TEST(level3, carries_nan_and_inf_to_the_right_elements) { verify_every_operation(data_kind::non_finite); }
TEST(level3, raises_no_false_flag) { verify_every_operation(data_kind::infinite); }
TEST(level3, keeps_subnormals) { verify_every_operation(data_kind::subnormal); }

TEST(level3, follows_the_rounding_mode) {
    verify_every_operation(30, [](scenario& s, random_source& random) {
        s.mode = random.pick({rounding::up, rounding::down, rounding::to_zero});
    });
}

TEST(level3, triangles_of_every_order_and_edge) {
    random_source random = random_for_this_test();
    for (const subject& kernel : subjects())
        for (const operation op : {operation::trmm, operation::trsm})
            for (index_t i = 1; has_level3(kernel) && i <= std::max(kernel.mr + 1, 40); ++i) {
                scenario s = draw_small(kernel, random);
                s.op = op;
                s.m = i;
                s.n = i * 7 % 40 + 1;
                verify_some(s);
            }
}

TEST(level3, small_triangles_take_any_number_of_sides_in_one_loop) {
    verify_every_operation(120, [](scenario& s, random_source& random) {
        if (random.one_in(4)) draw_threads(s, random);
        s.op = random.pick({operation::trmm, operation::trsm});
        s.m = random.size_up_to(70), s.n = random.between(1, detail::small_triangle_order);
        s.data =
            random.pick({data_kind::random, data_kind::non_finite, data_kind::infinite, data_kind::zeros});
        if (random.one_in(3)) s.b.fenced = s.c.fenced = true;
    });
}

TEST(level3, symmetric_squares_of_every_order_are_mirrored) {
    random_source random = random_for_this_test();
    for (const subject& kernel : subjects())
        for (index_t order = 1; has_level3(kernel) && order <= 70; order += order < 14 ? 1 : 7) {
            scenario s = draw_small(kernel, random);
            s.op = random.pick({operation::symm, operation::hemm});
            s.on_right = random.one_in(2);
            s.m = s.on_right ? 3 : order, s.n = s.on_right ? order : 3;
            s.forced = {.route = random.pick({path::tiny, path::direct, path::packed})};
            verify_some(s);
        }
}

TEST(level3, large_triangles_give_up_a_k_block_at_a_time) {
    verify_every_operation(4, [](scenario& s, random_source& random) {
        if (random.one_in(2)) draw_threads(s, random);
        s.op = random.pick({operation::trmm, operation::trsm});
        s.blocks.kc = random.between(8, 50);
        s.m = random.between(145, 160), s.n = random.between(145, 160);
    });
}

TEST(level3, trmm_runs_in_place_in_the_five_loops) {
    verify_every_operation(60, [](scenario& s, random_source& random) {
        const detail::method& by = *method_of(s).by;
        const index_t unit = std::lcm(by.mr, by.nr);
        s.op = operation::trmm;
        s.forced = {.route = path::packed};
        s.blocks = {by.mr * random.between(1, 3), unit * random.between(1, 2), by.nr * random.between(1, 8)};
        s.m = random.size_up_to(2 * by.mr + 10), s.n = random.between(1, 3 * unit + 10);
        s.data =
            random.pick({data_kind::random, data_kind::non_finite, data_kind::infinite, data_kind::zeros});
        s.c.step = 1, s.c.row_major = random.one_in(2);
        if (random.one_in(2)) draw_threads(s, random);
        if (random.one_in(5)) s.supply = random.pick({memory::none, memory::alternate});
        if (random.one_in(5)) s.mode = random.pick({rounding::up, rounding::down});
    });
}

TEST(level3, large_triangles_span_several_diagonal_blocks) {
    verify_each_kernel(
        6,
        [](scenario& s, random_source& random) {
            s.op = random.pick({operation::trmm, operation::trsm});
            s.m = random.size_up_to(9);
            s.n = random.between(100, 300);
        },
        has_level3);
}

TEST(level3, trsm_divides_by_subnormal_and_huge_pivots) {
    verify_each_kernel(
        24,
        [](scenario& s, random_source& random) {
            s.op = operation::trsm;
            s.unit_diagonal = false;
            s.data = random.pick({data_kind::subnormal, data_kind::extreme});
            s.seed |= 1U;  // an odd seed makes the pivots subnormal too
        },
        has_level3);
}

}  // namespace
}  // namespace pentad::test
