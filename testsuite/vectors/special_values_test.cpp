// NaN, Inf, and the ends of the range.
#include <gtest/gtest.h>

#include <cmath>

#include "testsuite/vectors/harness/sets.hpp"
#include "testsuite/vectors/harness/verify.hpp"

namespace pentad::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Often one at an end, where the tails are.
cdouble& any_of(std::vector<cdouble>& values, random_source& random) {
    const auto last = static_cast<index_t>(values.size()) - 1;
    return values.data()[random.pick<index_t>({0, last, random.between(0, last), random.between(0, last)})];
}

void plant(const vector_routine& routine, std::vector<cdouble>& values, double part, random_source& random) {
    if (values.empty()) return;
    cdouble& chosen = any_of(values, random);
    if (routine.is_complex() && random.one_in(2)) chosen.imag(part);
    else chosen.real(part);
}

vector_call draw_small(const vector_routine& routine, random_source& random) {
    const index_t largest = routine.has_matrix() ? 50 : 400;
    return draw_call(routine, random.size_up_to(largest), random.size_up_to(largest), random);
}

/// Now and then a vector has several blocks, which threads share.
void for_each_call_of(action wanted, int rounds,
                      const std::function<void(const vector_call&, random_source&)>& body) {
    random_source random = random_for_this_test();
    const eager_threads threads(3);
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; routine.does == wanted && round < rounds; ++round) {
            const index_t n = round % 20 == 0 ? random.between(8193, 26'000) : random.size_up_to(600);
            const vector_call call = draw_call(routine, n, n, random);
            random_source own(call.seed + 1);
            body(call, own);
        }
    }
}

/// The exponents of the smallest subnormal and of the largest power of two.
std::pair<int, int> exponents_of(const vector_routine& routine) {
    return routine.is_single() ? std::pair(-149, 127) : std::pair(-1074, 1023);
}

cdouble scaled(const vector_routine& routine, cdouble x, index_t exponent) {
    return rounded_to(routine.type, {std::scalbln(x.real(), exponent), std::scalbln(x.imag(), exponent)});
}

TEST(special_values, nan_and_inf_reach_exactly_the_right_elements) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; round < 24; ++round) {
            const vector_call call = draw_small(routine, random);
            random_source own(call.seed + 1);
            const double special = own.pick({not_a_number, not_a_number, infinity, -infinity});
            const auto spoil = [&](vector_values& values) {
                const std::vector<cdouble> sound = values.a;
                // A zero hides nothing.
                for (std::vector<cdouble>* operand : {&values.a, &values.x, &values.y}) {
                    if (own.one_in(3)) std::fill(operand->begin(), operand->end(), 0);
                    if (own.one_in(2)) plant(routine, *operand, special, own);
                }
                call.for_each_element([&](index_t i, index_t j, std::size_t at) {
                    if (routine.does == action::trsv && i == j) values.a[at] = sound[at];
                });
            };
            // Arithmetic on a quiet NaN raises nothing, though comparing one may.
            const bool is_quiet = std::isnan(special) && routine.does != action::iamax;
            verify(call,
                   {.adjust = spoil, .forbidden_flags = all_but_inexact & (is_quiet ? ~0 : ~FE_INVALID)});
        }
    }
}

TEST(special_values, idle_lanes_raise_no_flag_beside_infinities) {
    // With every term positive, the definition itself never meets Inf - Inf or Inf times zero.
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        const bool multiplies_parts =
            routine.is_complex() && routine.does != action::nrm2 && routine.does != action::asum;
        if (multiplies_parts || routine.does == action::rot || routine.does == action::rotm) continue;
        for (int round = 0; round < 24; ++round) {
            vector_call call = draw_small(routine, random);
            call.alpha = std::abs(call.alpha);
            call.beta = std::abs(call.beta);
            random_source own(call.seed + 1);
            verify(call, {.adjust = [&](vector_values& values) {
                       for (std::vector<cdouble>* operand : {&values.a, &values.x, &values.y}) {
                           for (cdouble& value : *operand) value = std::abs(value.real());
                           const int count = routine.does == action::trsv && operand == &values.a ? 0 : 3;
                           for (int i = 0; i < count; ++i) plant(routine, *operand, infinity, own);
                       }
                       call.for_each_element([&](index_t i, index_t j, std::size_t at) {
                           if (routine.does == action::trsv && i != j) values.a[at] *= -1;
                       });
                   }});
        }
    }
}

TEST(special_values, a_real_scalar_does_not_turn_inf_into_nan) {
    random_source random = random_for_this_test();
    for (const char* name : {"cscal", "zscal", "csscal", "zdscal", "caxpy", "zaxpy", "caxpby", "zaxpby"}) {
        vector_call call = draw_call(routine_named(name), 0, 37, random);
        call.alpha = 2;
        call.beta = call.routine->does == action::axpby ? 3 : 1;
        const std::vector<cdouble> operand(37, {infinity, 1});
        const bool scales = call.routine->does == action::scal;
        const vector_values given = {.a = {}, .x = operand, .y = scales ? std::vector<cdouble>() : operand};
        for_each_vector_set([&] {
            vector_trial attempt(call, given);
            EXPECT_EQ(run_in_view(attempt), 0) << name;
            const vector_values after = attempt.outcome();
            const cdouble expected(infinity, scales ? 2 : 2 + call.beta.real());
            EXPECT_TRUE((scales ? after.x : after.y) == std::vector(37, expected)) << name;
        });
    }
}

TEST(special_values, scal_by_zero_multiplies) {
    for_each_call_of(action::scal, 20, [](vector_call call, random_source& random) {
        call.alpha = 0;
        const auto spoil = [&](vector_values& values) {
            for (const double special : {not_a_number, infinity})
                plant(*call.routine, values.x, special, random);
        };
        verify(call, {.adjust = spoil, .forbidden_flags = 0});
    });
}

TEST(special_values, subnormals_are_kept) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        // x appears twice in a product of syr, and a solve has a test of its own.
        if (routine.does == action::trsv || (routine.does == action::rank1 && routine.is_symmetric()) ||
            routine.name == "sdsdot")
            continue;
        const vector_call call = draw_call(routine, 19, 37, random, true);
        const bool multiplies_y = routine.does == action::dot || routine.writes_a();
        const auto shrink = [&](vector_values& values) {
            for (std::vector<cdouble>* operand : {&values.x, routine.writes_a() ? &values.a : &values.y})
                for (cdouble& value : *operand)
                    if (operand != &values.y || !multiplies_y)
                        value = scaled(routine, value, exponents_of(routine).first);
        };
        verify(call, {.adjust = shrink,
                      .forbidden_flags = routine.does == action::nrm2 ? FE_INVALID : all_but_inexact});
    }
}

TEST(special_values, nrm2_neither_overflows_nor_underflows_needlessly) {
    for_each_call_of(action::nrm2, 300, [](const vector_call& call, random_source& random) {
        const vector_routine& routine = *call.routine;
        const auto [lowest, highest] = exponents_of(routine);
        // Where squares begin to overflow or to lose digits, or the values themselves.
        const auto exponent = [&, lowest = lowest, highest = highest] {
            const index_t near = random.pick<index_t>(
                {lowest, lowest + 30, lowest / 2, -highest / 2, 0, highest / 2, highest});
            return random.one_in(4) ? random.between(lowest, highest)
                                    : std::clamp<index_t>(near + random.between(-30, 30), lowest, highest);
        };
        const index_t first = exponent(), second = exponent(), mix = random.between(0, 3),
                      split = random.between(0, call.n);
        const auto stretch = [&](vector_values& values) {
            for (index_t i = 0; i < call.n; ++i) {
                const bool is_second = mix == 1   ? i == split
                                       : mix == 2 ? i >= split
                                                  : mix == 3 && random.one_in(2);
                values.x.data()[i] = scaled(routine, values.x.data()[i], is_second ? second : first);
            }
        };
        const bool is_normal =
            std::min(first, second) > lowest + 80 && std::max(first, second) < highest - 10;
        verify(call, {.adjust = stretch,
                      .forbidden_flags = is_normal ? all_but_inexact : FE_INVALID | FE_DIVBYZERO});
    });
}

TEST(special_values, nrm2_is_nan_beside_a_nan_and_otherwise_inf_beside_an_inf) {
    for_each_call_of(action::nrm2, 60, [](const vector_call& call, random_source& random) {
        const auto [lowest, highest] = exponents_of(*call.routine);
        const double huge = std::scalbn(1, highest), tiny = std::scalbn(1, lowest);
        const auto spoil = [&](vector_values& values) {
            if (random.one_in(4)) std::fill(values.x.begin(), values.x.end(), random.pick({0.0, tiny}));
            for (const double special : {huge, tiny, infinity, -infinity, not_a_number})
                if (random.one_in(2)) plant(*call.routine, values.x, special, random);
        };
        verify(call, {.adjust = spoil, .forbidden_flags = FE_INVALID});
    });
}

TEST(special_values, iamax_finds_the_first_of_equals) {
    for_each_call_of(action::iamax, 100, [](const vector_call& call, random_source& random) {
        verify(call, {.adjust = [&](vector_values& values) {
                   if (random.one_in(8)) std::fill(values.x.begin(), values.x.end(), 0);
                   const bool is_complex = call.routine->is_complex();
                   for (index_t count = random.between(0, 4); count > 0; --count)
                       any_of(values.x, random) =
                           random.pick<cdouble>({7, -7, is_complex ? cdouble(-3, 4) : 7});
               }});
    });
}

TEST(special_values, iamax_ranks_nan_inf_and_huge_sums_as_the_reference_does) {
    for_each_call_of(action::iamax, 200, [](const vector_call& call, random_source& random) {
        const vector_routine& routine = *call.routine;
        const auto spoil = [&](vector_values& values) {
            for (index_t count = random.between(0, 3); count > 0; --count) {
                const cdouble large(random.pick({1.0, 1.25, -1.5}), random.pick({0.5, 1.0, -1.75}));
                any_of(values.x, random) = scaled(routine, large, exponents_of(routine).second);
            }
            for (const double special : {infinity, -infinity, not_a_number, not_a_number})
                if (random.one_in(4)) plant(routine, values.x, special, random);
        };
        verify(call, {.adjust = spoil, .forbidden_flags = 0});
    });
}

TEST(special_values, a_solve_is_right_for_subnormal_and_huge_pivots) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; routine.does == action::trsv && round < 16; ++round) {
            vector_call call = draw_small(routine, random);
            call.diag = 'N';
            const auto [lowest, highest] = exponents_of(routine);
            // Some equations are scaled, which leaves the solution alone. A reciprocal of their pivots would
            // overflow, or be subnormal.
            const int extreme = round % 2 == 0 ? lowest + 12 : highest - 2;
            const auto exponent = [&](index_t row) { return (row + round / 2) % 3 == 0 ? extreme : 0; };
            const auto stretch = [&](vector_values& values) {
                call.for_each_element([&](index_t i, index_t j, std::size_t at) {
                    values.a[at] = scaled(routine, values.a[at], exponent(call.transposes() ? j : i));
                });
                for (index_t i = 0; i < call.n; ++i)
                    values.x.data()[i] = scaled(routine, values.x.data()[i], exponent(i));
            };
            verify(call, {.adjust = stretch, .forbidden_flags = all_but_inexact & ~FE_UNDERFLOW});
        }
    }
}

}  // namespace
}  // namespace pentad::test
