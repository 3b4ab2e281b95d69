// Runs each case in a child that has not yet loaded the library, so a crash or a hang fails only that case.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string>

#include "testsuite/process/trial.hpp"

namespace pentad::test {

/// Runs `body` in a child that then calls `exit`. Fails the test if the child does, crashes or hangs.
void in_child(const std::function<void()>& body);

using variables = std::initializer_list<std::pair<const char*, const char*>>;

/// As in_child, with only these of the library's variables set. Returns what the child wrote to stderr.
std::string stderr_of(variables environment, const std::function<void()>& body);

/// With four threads, which every machine allows. The library must print nothing.
void in_own_process(const std::function<void()>& body);

/// Runs a trial from its start, and checks it.
void expect_right(trial& attempt);
void expect_right(const call& what, const conditions& how = {});
void expect_every_call_right(std::uint64_t seed, const conditions& how = {});

/// A number from /proc/self/status, such as that of "Threads".
long process_status(const char* field);

int library_thread_count();

void pin_this_thread(std::initializer_list<int> cpus);
std::vector<int> cpus_of(pthread_t thread);

}  // namespace pentad::test
