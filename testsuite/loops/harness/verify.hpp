// What the engine's tests call. A failure is shrunk, and printed as a command that repeats it.
#pragma once

#include "testsuite/loops/harness/scenario.hpp"
#include "testsuite/support/effort.hpp"

namespace pentad::test {

/// Runs the scenario, made valid, and fails the current test if it breaks a promise. Does nothing once that
/// test has failed a few times. Any thread may call it.
void verify(const scenario& s);

void fail(const std::string& fault, const scenario& s, const detail::plan& how);
bool has_failed_enough();

/// Verifies the scenario if its seed is chosen, and says whether it was.
bool verify_some(const scenario& s);

}  // namespace pentad::test
