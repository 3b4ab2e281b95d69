// What the tests of levels 1 and 2 call.
#pragma once

#include <cfenv>
#include <functional>

#include "testsuite/support/effort.hpp"
#include "testsuite/vectors/harness/trial.hpp"

namespace pentad::test {

inline constexpr int all_but_inexact = FE_ALL_EXCEPT & ~FE_INEXACT;

struct verification {
    std::function<void(vector_values&)> adjust = {};
    int forbidden_flags = all_but_inexact;
    std::function<void(vector_trial&)> run = {};  // in place of the BLAS symbol
};

/// If effort allows, runs the call on each vector set, and fails the current test if it breaks a promise.
/// Does nothing once that test has failed a few times.
void verify(const vector_call& call, const verification& how = {});

/// Runs a trial, and names it if it crashes. Returns the flags that it raised.
int run_in_view(vector_trial& attempt, const std::function<void(vector_trial&)>& run = {});

/// Fails the current test with `fault`, unless that is empty or the test has failed a few times.
void expect_no_fault(const std::string& fault);

}  // namespace pentad::test
