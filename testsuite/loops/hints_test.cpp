// A recording kernel proves that a_next, b_next and c_next are the operands of the next call.
#include <gtest/gtest.h>

#include "testsuite/loops/harness/draw.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

class hints : public testing::Test {
protected:
    void SetUp() override {
        for (const subject& kernel : subjects())
            if (kernel.source == origin::scalar) return;
        GTEST_SKIP() << "the recording kernel needs FMA";
    }

    /// With blocks so small that every loop of the packed path turns over.
    static void verify_hints(int count, const adjustment& adjust) {
        const auto record = [&](scenario& s, random_source& random) {
            s.records_hints = true;
            s.threads = s.l3_groups = 1;
            s.forced = {.route = path::packed, .transpose = s.forced.transpose};
            s.k = std::min<index_t>(s.k, 24);
            if (s.blocks.kc > 0) s.blocks.kc = random.between(3, 12);
            adjust(s, random);
        };
        verify_each_kernel(count, record,
                           [](const subject& kernel) { return kernel.source == origin::scalar; });
    }

    static void draw_structured(scenario& s, random_source& random) {
        s.op = random.pick({operation::symm, operation::hemm, operation::gemmt, operation::syrk,
                            operation::herk, operation::her2k});
    }
};

TEST_F(hints, cross_every_loop_of_gemm) {
    verify_hints(30, [](scenario&, random_source&) {});
}

TEST_F(hints, cross_the_tiles_that_a_triangle_skips) { verify_hints(50, draw_structured); }

TEST_F(hints, hold_in_the_products_of_trmm_and_trsm) {
    verify_hints(12, [](scenario& s, random_source& random) {
        s.op = random.pick({operation::trmm, operation::trsm});
        s.m = random.between(8, 20);
        s.n = random.between(40, 140);
    });
}

TEST_F(hints, hold_within_each_task) {
    verify_hints(50, [](scenario& s, random_source& random) {
        draw_threads(s, random);
        s.forced.sharing = random.pick({split::blocks, split::shared_b, split::depth});
        if (random.one_in(2)) draw_structured(s, random);
        // Tasks of many tiles, so that few hints are excused.
        if (random.one_in(2)) {
            s.blocks = {.kc = 3};
            s.threads = 2;
            s.l3_groups = 1;
            s.m = random.between(60, 90);
            s.n = random.between(60, 90);
            s.k = 5;
        }
    });
}

TEST_F(hints, hold_with_epilogues_and_prepacked_operands) {
    verify_hints(20, [](scenario& s, random_source& random) {
        if (random.one_in(2)) draw_epilogue(s, random);
        s.prepacked = random.pick({side::neither, side::left, side::right});
    });
}

TEST_F(hints, point_into_the_next_problem_of_a_batch) {
    verify_hints(30, [](scenario& s, random_source& random) {
        draw_batch(s, random);
        if (random.one_in(3)) draw_threads(s, random);
    });
}

}  // namespace
}  // namespace pentad::test
