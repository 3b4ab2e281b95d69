#include "testsuite/vectors/harness/verify.hpp"

#include <gtest/gtest.h>

#include <csignal>

#include "testsuite/vectors/harness/sets.hpp"

namespace pentad::test {
namespace {

const vector_call* running = nullptr;
struct sigaction usual_handler;

/// The access then faults again, and the program ends as it would have.
void name_the_crash(int /*signal*/) {
    sigaction(SIGSEGV, &usual_handler, nullptr);
    if (running != nullptr) ADD_FAILURE() << running->text() << ": it touched a guard page or a null pointer";
}

bool has_failed_enough() {
    constexpr int most_failures_shown = 5;
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count() >=
           most_failures_shown;
}

std::string names_of(int flags) {
    std::string names;
    for (const auto& [flag, name] : {std::pair(FE_INVALID, " invalid"),
                                     {FE_DIVBYZERO, " divide-by-zero"},
                                     {FE_OVERFLOW, " overflow"},
                                     {FE_UNDERFLOW, " underflow"},
                                     {FE_INEXACT, " inexact"}})
        if ((flags & flag) != 0) names += name;
    return names;
}

}  // namespace

int run_in_view(vector_trial& attempt, const std::function<void(vector_trial&)>& run) {
    [[maybe_unused]] static const int installed = [] {
        struct sigaction handler = {};
        handler.sa_handler = name_the_crash;
        return sigaction(SIGSEGV, &handler, &usual_handler);
    }();
    running = &attempt.call;
    // An emulator is much faster while inexact is set. Chosen first, since parsing the effort can raise it.
    const int watched = attempt.call.is_exact && !is_quick() ? FE_ALL_EXCEPT : all_but_inexact;
    std::feclearexcept(watched);
    if (run) run(attempt);
    else attempt.run();
    running = nullptr;
    return std::fetestexcept(watched);
}

void expect_no_fault(const std::string& fault) {
    if (!fault.empty() && !has_failed_enough()) ADD_FAILURE() << fault;
}

void verify(const vector_call& call, const verification& how) {
    if (!is_chosen(call.seed) || has_failed_enough()) return;
    vector_values values = draw_values(call);
    if (how.adjust) how.adjust(values);
    const bool rounds = !call.is_exact || call.routine->does == action::nrm2 || how.adjust;
    std::optional<vector_values> judged;
    for_each_vector_set([&] {
        vector_trial attempt(call, values);
        const int flags = run_in_view(attempt, how.run) & (how.forbidden_flags | (rounds ? 0 : FE_INEXACT));
        // Exact values give every set the same outcome, and the definition is the slowest part of a case.
        vector_values outcome = attempt.outcome();
        if (!judged || !have_same_bits(*judged, outcome) || !attempt.touched_only_outputs())
            expect_no_fault(attempt.check());
        judged = std::move(outcome);
        if (flags != 0) expect_no_fault(call.text() + ": it raised" + names_of(flags));
    });
}

}  // namespace pentad::test
