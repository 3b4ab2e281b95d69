// Which cases a property test draws, and how many of them run. A program compiles effort.cpp with its tests.
#pragma once

#include <string>

#include "testsuite/support/random.hpp"

namespace pentad::test {

/// PENTAD_TEST_EFFORT, from 0 to 1 or `quick`: the share of the cases that run.
double effort();
inline constexpr double quick_effort = 0.03;
inline bool is_quick() { return effort() <= quick_effort; }

/// Whether the case with this number is in that share.
bool is_chosen(std::uint64_t lot);

/// PENTAD_TEST_SEED and the current test's name decide the numbers, so a test draws the same when run alone.
random_source random_for_this_test();

std::string current_test_name();

/// A number from the environment.
double setting(const char* name, double otherwise);

}  // namespace pentad::test
