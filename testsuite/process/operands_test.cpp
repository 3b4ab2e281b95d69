// What a call may do to memory and to the floating-point state.
#include <algorithm>
#include <cfenv>
#include <cmath>

#include "testsuite/process/own_process.hpp"

namespace pentad::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int all_but_inexact = FE_ALL_EXCEPT & ~FE_INEXACT;

/// `edit` may change each call, or return false to leave it out.
void expect_edited_calls_right(std::uint64_t seed, const conditions& how,
                               const std::function<bool(call&)>& edit) {
    in_own_process([&] {
        int checked = 0;
        for (call each : every_call(seed)) {
            if (!edit(each)) continue;
            expect_right(each, how);
            ++checked;
        }
        EXPECT_GT(checked, 100);
    });
}

void expect_no_flag(const trial& attempt, const call& what, int flags) {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(flags);
    attempt.run();
    fedisableexcept(flags);
    EXPECT_EQ(std::fetestexcept(flags), 0) << what.text();
}

TEST(Memory, NothingIsTouchedPastTheEndOfAnyColumn) {
    in_own_process([] { expect_every_call_right(2, {.storage = {.fenced = true}}); });
}

TEST(Memory, NothingIsTouchedBeforeTheStartOfAnyColumn) {
    in_own_process([] { expect_every_call_right(3, {.storage = {.at_start = true, .fenced = true}}); });
}

TEST(Memory, PointersNeedOnlyTheAlignmentOfARealNumber) {
    in_own_process([] { expect_every_call_right(4, {.storage = {.pad = 1, .at_start = true, .shift = 1}}); });
}

TEST(Memory, OffsetsMayPassTwoToThe32) {
    // A batch's strides are 32-bit.
    expect_edited_calls_right(5, {.far_apart = true},
                              [](const call& each) { return each.op != routine::gemm_batch; });
}

TEST(Memory, ADimensionMayBe100000) {
    in_own_process([] {
        int checked = 0;
        for (call each : every_call(6)) {
            if (each.m != 3 && !(each.m == 5 && each.k == 4)) continue;
            const bool longer = each.k == 4;
            each.m = each.n = each.k = longer ? 3 : 1;
            for (int call::* extent : {&call::m, &call::n, &call::k}) {
                const bool is_order = each.updates_triangle() ? extent != &call::k
                                      : each.has_square_a()
                                          ? extent != (each.side == 'L' ? &call::n : &call::m)
                                          : false;
                call stretched = each;
                stretched.*extent = 100'000;
                if (is_order) continue;
                expect_right(stretched);
                ++checked;
            }
        }
        EXPECT_GT(checked, 100);
    });
}

TEST(Memory, EveryPointerMayBeNullWhenCIsEmpty) {
    for (int call::* extent : {&call::m, &call::n}) {
        expect_edited_calls_right(7, {}, [&](call& each) {
            each.*extent = 0;
            if (each.updates_triangle()) each.m = each.n = 0;
            return true;
        });
    }
}

TEST(Memory, InputsMayBeNullWhenKIsZero) {
    expect_edited_calls_right(8, {}, [](call& each) {
        each.k = 0;
        return !each.has_square_a();
    });
}

TEST(Memory, InputsMayBeNullWhenAlphaIsZero) {
    expect_edited_calls_right(9, {}, [](call& each) {
        each.alpha = 0;
        if (each.m % 2 == 0) each.beta = 0;
        return true;
    });
}

TEST(FloatingPoint, BetaOfZeroHidesNaN) {
    expect_edited_calls_right(10, {}, [](call& each) {
        each.beta = 0;
        return !each.is_in_place();
    });
}

TEST(FloatingPoint, NothingElseInGemmHidesOrSpreadsNaN) {
    // The last row of A and the first column of B are spoilt, each where it meets only zeros.
    const auto spoil = [](const call& what, values& given) {
        const auto a = [&](index_t i, index_t p) -> cdouble& {
            return what.transa == 'N' ? given.a(i, p) : given.a(p, i);
        };
        const auto b = [&](index_t p, index_t j) -> cdouble& {
            return what.transb == 'N' ? given.b(p, j) : given.b(j, p);
        };
        for (index_t j = 0; j < what.n; ++j) b(what.k - 1, j) = 0;
        for (index_t i = 0; i < what.m; ++i) a(i, 0) = 0;
        a(what.m - 1, what.k - 1) = std::nan("");
        b(0, 0) = infinity;
        given.c(0, what.n - 1) = std::nan("");
    };
    in_own_process([&] {
        for (const call& each : every_call(11)) {
            if (!each.is_product() || each.type == 'i') continue;
            const trial attempt(each, {.adjust = [&](values& given) { spoil(each, given); }});
            attempt.run();
            const dense<cdouble> c = attempt.result();
            int wrong = 0;
            for (index_t j = 0; j < c.n; ++j) {
                for (index_t i = 0; i < c.m; ++i) {
                    const bool is_spoilt = i == c.m - 1 || j == 0 || (i == 0 && j == c.n - 1);
                    wrong += std::isnan(c(i, j).real()) != is_spoilt ? 1 : 0;
                }
            }
            EXPECT_EQ(wrong, 0) << each.text();
        }
    });
}

TEST(FloatingPoint, AnExactResultRaisesNoFlagAtAll) {
    in_own_process([] {
        for (const call& each : every_call(12)) {
            expect_no_flag(trial(each, {.storage = {.pad = 3}}), each, FE_ALL_EXCEPT);
        }
    });
}

TEST(FloatingPoint, PaddingRaisesNoFlagBesideInfinities) {
    // With every term positive, the definition itself never meets Inf - Inf or Inf times zero.
    const auto fill = [](dense<cdouble>& x) {
        std::ranges::fill(x.values, 1.0);
        if (x.values.empty()) return;
        x(0, 0) = x(x.m - 1, 0) = x(0, x.n - 1) = x(x.m - 1, x.n - 1) = infinity;
    };
    in_own_process([&] {
        for (call each : every_call(13)) {
            if (each.is_complex() || each.type == 'i') continue;
            each.alpha = each.beta = 2;
            const auto adjust = [&](values& given) {
                for (dense<cdouble>* x : {&given.a, &given.b, &given.c}) fill(*x);
                if (each.op != routine::trsm) return;
                given.a = tabulate<cdouble>(given.a.m, given.a.n,
                                            [](index_t i, index_t j) { return i == j ? 2 : -0x1p-10; });
            };
            expect_no_flag(trial(each, {.adjust = adjust}), each, all_but_inexact);
        }
    });
}

TEST(FloatingPoint, SubnormalsAreKept) {
    // Some CPUs take a hundred cycles over each, and one has a bfloat16 instruction that flushes them.
    expect_edited_calls_right(14, {.subnormal = true}, [](const call& each) {
        return each.type != 'b' && each.type != 'i' && (each.m < 200 || each.type == 'd');
    });
}

TEST(FloatingPoint, WorkersFollowTheCallersRoundingAndLeaveItAlone) {
    // 1 + 2^-60 is 1 unless it is rounded up, so any element that a thread rounds to nearest shows.
    const auto adjust = [](const call& what, values& given) {
        std::ranges::fill(given.a.values, what.op == routine::trsm ? -0x1p-60 : 0x1p-60);
        std::ranges::fill(given.b.values, 1.0);
        std::ranges::fill(given.c.values, 1.0);
        for (index_t i = 0; what.is_in_place() && i < given.a.m; ++i) given.a(i, i) = 1;
    };
    in_own_process([&] {
        expect_right(large_call);  // the workers start out rounding to nearest
        ASSERT_GT(process_status("Threads"), 1);
        for (call each : every_call(15)) {
            if (each.type == 'b' || each.type == 'i') continue;
            each.alpha = each.beta = 1;
            const trial attempt(each, {.adjust = [&](values& given) { adjust(each, given); }});
            std::fesetround(FE_UPWARD);
            femode_t before{};
            femode_t after{};
            std::feclearexcept(FE_ALL_EXCEPT);
            fegetmode(&before);
            attempt.run();
            std::feclearexcept(FE_ALL_EXCEPT);
            fegetmode(&after);
            std::fesetround(FE_TONEAREST);
            EXPECT_EQ(std::memcmp(&before, &after, sizeof before), 0) << each.text();

            // One row or column of a triangle has no term but its diagonal's.
            const int alone = !each.is_in_place() ? 0 : (each.side == 'L' ? each.n : each.m);
            EXPECT_EQ(std::ranges::count(attempt.result().values, 1.0, [](cdouble x) { return x.real(); }),
                      alone)
                << each.text();
        }
    });
}

TEST(FloatingPoint, AnOverflowOnAnyThreadReachesTheCaller) {
    in_own_process([] {
        for (index_t place = 0; place < 16; ++place) {
            const trial attempt(large_call, {.adjust = [&](values& given) {
                                    given.a(0, place * (large_call.m - 1) / 15) =
                                        given.b(0, place * 7 % 16 * (large_call.n - 1) / 15) = 1e200;
                                }});
            std::feclearexcept(FE_ALL_EXCEPT);
            attempt.run();
            EXPECT_NE(std::fetestexcept(FE_OVERFLOW), 0) << place;
        }
        EXPECT_GT(process_status("Threads"), 1);
    });
}

}  // namespace
}  // namespace pentad::test
