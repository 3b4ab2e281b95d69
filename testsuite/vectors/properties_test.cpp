// Every routine against its definition. Each case also checks the guard pages, the poison and the flags.
#include <gtest/gtest.h>

#include "testsuite/vectors/harness/sets.hpp"
#include "testsuite/vectors/harness/verify.hpp"

namespace pentad::test {
namespace {

constexpr index_t reduction_block = 8192;

/// In elements: as many 64-byte vectors.
index_t vectors(const vector_routine& routine, index_t count) {
    return count * (routine.is_single() ? 16 : 8) / (routine.is_complex() ? 2 : 1);
}

TEST(vectors, level_1_at_every_length) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (index_t n = 0; !routine.has_matrix() && n <= vectors(routine, 18); ++n) {
            vector_call call = draw_call(routine, n, n, random, random.one_in(2));
            verify(call);
            call.incx = call.incy = 1;
            call.place = {.at_start = !call.place.at_start};
            verify(call);
        }
    }
}

TEST(vectors, level_2_at_every_length) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        const bool is_general = routine.takes(parameter::m);
        for (index_t n = 0; routine.has_matrix() && n <= (is_general ? vectors(routine, 10) : 40); ++n) {
            verify(draw_call(routine, random.between(1, 18), n, random, random.one_in(2)));
            verify(draw_call(routine, n, is_general ? random.between(1, 18) : n, random));
        }
    }
}

TEST(vectors, nothing_between_columns_or_elements_is_touched) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; round < 16; ++round) {
            vector_call call = draw_call(routine, random.size_up_to(64), random.size_up_to(64), random);
            call.place = {.at_start = round % 2 == 0, .fenced = true};
            verify(call);
        }
    }
}

TEST(vectors, an_increment_of_zero_or_less_follows_the_reference) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int pair = 0; !routine.has_matrix() && pair < 32; ++pair) {
            // A rotation that is applied to one element again and again soon stops being exact.
            const bool grows =
                routine.writes_y() && routine.does >= action::axpby && routine.does != action::swap;
            const index_t increments[] = {0, 1, -1, -2}, incx = increments[pair % 4],
                          incy = increments[pair / 4 % 4];
            const index_t n = grows && (incy == 0 || (incx == 0 && routine.writes_x()))
                                  ? random.between(1, 5)
                                  : random.size_up_to(600);
            vector_call call = draw_call(routine, n, n, random, true);
            call.incx = incx;
            call.incy = incy;
            verify(call);
        }
    }
}

TEST(vectors, an_output_whose_increment_is_zero_is_not_shared_by_threads) {
    random_source random = random_for_this_test();
    const eager_threads threads(4);
    for (const char* name : {"saxpy", "zaxpy", "dcopy", "cswap"}) {
        vector_call call = draw_call(routine_named(name), 0, 5 * reduction_block, random, true);
        call.incy = 0;
        verify(call);
    }
}

TEST(vectors, a_scalar_of_zero_hides_its_operands) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        if (routine.does != action::axpy && routine.does != action::axpby && routine.does != action::mv &&
            !routine.writes_a())
            continue;
        for (int round = 0; round < 9; ++round) {
            vector_call call = draw_call(routine, random.size_up_to(70), random.size_up_to(70), random);
            const bool has_beta = routine.takes(parameter::beta);
            if (round % 3 != 0 || !has_beta) call.alpha = 0;
            if (round % 3 != 1 && has_beta) call.beta = 0;
            if (round == 1) call.beta = 1;
            verify(call);
        }
    }
}

/// Several blocks of a reduction, of a triangle, or of a long side.
vector_call draw_large(const vector_routine& routine, int round, random_source& random, bool is_exact) {
    const index_t edge = random.pick<index_t>({-1, 0, 1, random.between(2, 100)});
    const index_t long_side = random.between(1, 3) * reduction_block + edge,
                  order = random.between(2, 3) * 128 + edge;
    if (!routine.has_matrix())
        return draw_call(routine, 0, long_side + round % 2 * 3 * reduction_block, random, is_exact);
    if (round % 3 != 0 && routine.is_band()) {
        vector_call call =
            draw_call(routine, long_side / 2 + random.between(-20, 20), long_side / 2, random, is_exact);
        call.kl %= 7;
        call.ku %= 7;
        return call;
    }
    if (round % 3 == 0 || !routine.takes(parameter::m))
        return draw_call(routine, random.between(130, 300), order, random, is_exact);
    const index_t few = random.size_up_to(9);
    return draw_call(routine, round % 3 == 1 ? few : long_side, round % 3 == 1 ? long_side : few, random,
                     is_exact);
}

// A bound would be too wide at these sizes to show one missing term, so the values are exact.
TEST(vectors, large_calls_are_exact_on_any_number_of_threads) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; round < 3; ++round) {
            const eager_threads threads(random.pick({1, 2, 3, 4}));
            verify(draw_large(routine, round, random, true));
        }
    }
}

// The longest run of a vector that stays in L1 has 16 KiB, so double complex numbers reach its end soonest.
TEST(vectors, columns_longer_than_a_run_are_exact) {
    random_source random = random_for_this_test();
    const eager_threads threads(3);
    for (const char* name : {"zhemv", "zhpmv", "zhbmv", "zher2", "zhpr", "ztrsv", "ztpmv", "zgbmv"}) {
        for (const char half : {'L', 'U'}) {
            vector_call call = draw_call(routine_named(name), 1200, random.between(1170, 1200), random, true);
            if (call.routine->takes(parameter::uplo)) call.uplo = half;
            if (call.routine->is_band()) call.kl = call.ku = call.routine->takes(parameter::ku) ? 520 : 1040;
            if (random.one_in(2) && !is_quick()) verify(call);
        }
    }
}

/// The first run has one thread and contiguous operands.
void expect_the_same_bits(vector_call plain, std::initializer_list<int> thread_counts, random_source random) {
    if (!is_chosen(plain.seed)) return;
    plain.incx = plain.incy = 1;
    plain.pad = 0;
    const vector_values values = draw_values(plain);
    const auto outcome = [&](const vector_call& call, int thread_count) {
        const eager_threads threads(thread_count);
        vector_trial attempt(call, values);
        run_in_view(attempt);
        return attempt.outcome();
    };
    for_each_vector_set([&] {
        const vector_values first = outcome(plain, 1);
        for (const int count : thread_counts) {
            vector_call varied = plain;
            draw_storage(varied, random);
            if (!have_same_bits(first, outcome(varied, count)))
                expect_no_fault(varied.text() + ": the bits differ on " + std::to_string(count) + " threads");
        }
    });
}

TEST(vectors, the_bits_do_not_depend_on_alignment_or_strides) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        const index_t largest = routine.has_matrix() ? 70 : 3000;
        for (int round = 0; round < 8; ++round) {
            const vector_call call =
                draw_call(routine, random.size_up_to(largest), random.size_up_to(largest), random);
            expect_the_same_bits(call, {1, 1, 3}, random);
        }
    }
}

TEST(vectors, the_bits_do_not_depend_on_threads) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; round < (routine.takes(parameter::m) ? 3 : 2); ++round) {
            const vector_call call = draw_large(routine, round, random, false);
            expect_the_same_bits(call, {random.pick({2, 3, 4})}, random);
        }
    }
}

}  // namespace
}  // namespace pentad::test
