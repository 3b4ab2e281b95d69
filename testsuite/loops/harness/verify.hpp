// What the engine's tests call. A failure is shrunk, and printed as a command that repeats it.
#pragma once

#include "testsuite/loops/harness/scenario.hpp"

namespace pentad::test {

/// Runs the scenario, made valid, and fails the current test if it breaks a promise. Does nothing once that
/// test has failed a few times. Any thread may call it.
void verify(const scenario& s);

void fail(const std::string& fault, const scenario& s, const detail::plan& how);
bool has_failed_enough();

/// PENTAD_TEST_EFFORT, from 0 to 1 or `quick`: the share of the cases that run.
double effort();
inline constexpr double quick_effort = 0.03;
inline bool is_quick() { return effort() <= quick_effort; }

/// Whether the case with this number is in that share.
bool is_chosen(std::uint64_t lot);

/// Verifies the scenario if its seed is chosen, and says whether it was.
bool verify_some(const scenario& s);

std::string current_test_name();

/// A number from the environment.
double setting(const char* name, double otherwise);

}  // namespace pentad::test
