// Every name of every routine, and what it makes of arguments that are unusual or invalid.
#include <gtest/gtest.h>

#include "testsuite/blas/handlers.hpp"
#include "testsuite/vectors/harness/verify.hpp"

namespace pentad::test {
namespace {

/// Visits a small call of each routine under each of its names, in each layout.
void for_each_symbol(const std::function<void(vector_call)>& visit) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (const spelling& spelt : all_spellings()) {
            if (spelt.is_fortran && !routine.has_fortran_names()) continue;
            for (const bool by_rows : {false, true}) {
                if (by_rows && (spelt.is_fortran || !routine.has_matrix())) continue;
                vector_call call = draw_call(routine, random.between(2, 9), random.between(2, 9), random);
                call.spelt = spelt;
                call.by_rows = by_rows;
                if (is_chosen(call.seed)) visit(call);
            }
        }
    }
    EXPECT_EQ(take_reports(), "");
}

/// `edit` changes arguments in ways that must not matter.
void expect_right(const vector_call& call, const std::function<void(vector_trial&)>& edit = {}) {
    vector_trial attempt(call);
    if (edit) edit(attempt);
    run_in_view(attempt);
    expect_no_fault(attempt.check());
}

TEST(arguments, each_name_computes_its_routine) {
    for_each_symbol([](const vector_call& call) { expect_right(call); });
}

TEST(arguments, the_complex_dot_products_have_no_fortran_name) {
    for (const spelling& spelt : all_spellings())
        for (const std::string name : {"cdotu", "cdotc", "zdotu", "zdotc"})
            EXPECT_EQ(dlsym(RTLD_DEFAULT, (spelt.prefix + name + spelt.suffix).c_str()), nullptr) << name;
}

TEST(arguments, flags_may_be_in_lower_case) {
    for_each_symbol([](const vector_call& call) {
        if (!call.spelt.is_fortran || !call.routine->has_matrix()) return;
        expect_right(call, [](vector_trial& attempt) {
            for (const parameter flag : {parameter::uplo, parameter::trans, parameter::diag})
                attempt.argument(flag) += 'a' - 'A';
        });
    });
}

TEST(arguments, the_wide_names_read_all_64_bits) {
    for_each_symbol([](vector_call call) {
        if (!call.spelt.is_wide) return;
        call.m = call.n = 1;
        expect_right(call, [](vector_trial& attempt) {
            // The low half alone is zero.
            for (const parameter stride : {parameter::lda, parameter::incx, parameter::incy})
                attempt.argument(stride) = index_t{1} << 32;
        });
    });
}

TEST(arguments, the_quick_returns_touch_nothing) {
    for_each_symbol([](const vector_call& call) {
        const vector_routine& routine = *call.routine;
        const auto expect_quick = [&](const std::function<void(vector_call&)>& edit) {
            vector_call edited = call;
            edit(edited);
            if (edited.returns_at_once()) expect_right(edited);
        };
        expect_quick([&](vector_call& c) { c.m = c.n = routine.has_matrix() ? 0 : -2; });
        // Unlike gemm, gemv with an empty x does not scale y.
        if (routine.takes(parameter::m))
            expect_quick([&](vector_call& c) { (c.seed % 2 == 0 ? c.m : c.n) = 0; });
        expect_quick([&](vector_call& c) {
            c.alpha = routine.does == action::scal ? 1 : 0;
            c.beta = 1;
            c.rotation[0] = -2;
        });
    });
}

TEST(arguments, an_empty_matrix_may_have_a_leading_dimension_of_zero) {
    for_each_symbol([](vector_call call) {
        if (!call.routine->takes(parameter::lda) || call.routine->is_band()) return;
        call.m = call.n = 0;
        expect_right(call, [](vector_trial& attempt) { attempt.argument(parameter::lda) = 0; });
    });
}

TEST(arguments, each_invalid_one_is_reported_at_its_position) {
    for_each_symbol([](vector_call call) {
        const vector_routine& routine = *call.routine;
        if (!routine.has_matrix()) return;
        std::vector<parameter> parameters = routine.parameters;
        if (!call.spelt.is_fortran) parameters.insert(parameters.begin(), parameter::layout);
        call.pad = 0;
        // Going backwards spoils more and more of the arguments, of which only the first is to be reported.
        vector_trial one_spoilt(call), all_spoilt(call);
        const vector_values before = one_spoilt.outcome();
        for (std::size_t position = parameters.size(); position > 0; --position) {
            const parameter which = parameters[position - 1];
            if (which >= parameter::alpha) continue;
            const index_t valid = one_spoilt.argument(which);
            for (vector_trial* attempt : {&one_spoilt, &all_spoilt}) {
                attempt->argument(which) = which <= parameter::diag   ? '/'
                                           : which == parameter::lda  ? valid - 1
                                           : which >= parameter::incx ? 0
                                                                      : -1;
                run_in_view(*attempt);
                const std::string reported = take_reports(),
                                  expected = report_of(routine.name, call.spelt.is_fortran, position);
                if (reported != expected)
                    expect_no_fault(call.text() + ": it reported '" + reported + "', not " + expected);
            }
            one_spoilt.argument(which) = valid;
        }
        for (const vector_trial* attempt : {&one_spoilt, &all_spoilt})
            if (!attempt->touched_only_outputs() || !have_same_bits(before, attempt->outcome()))
                expect_no_fault(call.text() + ": an invalid call wrote something");
    });
}

}  // namespace
}  // namespace pentad::test
