// What surrounds a call of the engine: its threads, its memory and its floating-point environment.
#pragma once

#include <functional>

#include <pentad/executor.hpp>

#include "testsuite/loops/harness/scenario.hpp"

namespace pentad::test {

struct call_effects {
    int flags = 0;                    // floating-point exceptions other than inexact
    std::size_t workspace_bytes = 0;  // all that the calling thread asked for
    std::string fault;
};

/// Runs `call` with the scenario's executor, rounding mode and supply of memory.
call_effects call_under(const scenario& s, const std::function<void(executor*)>& call);

/// Runs `work` in a rounding mode, and returns to the nearest.
void with_rounding(rounding mode, const std::function<void()>& work);

/// Sleeps now and then on a thread of `crew::together`, so that tasks end out of order even on one core.
void let_others_overtake();

/// The tests' own `workspace` stands in for the pool: it lies against a guard page, starts out as NaN, and
/// is refused when the thread's `workspace_supply` says so.
struct workspace_supply {
    memory rule = memory::plenty;
    int requests = 0;
    std::size_t bytes = 0;

    static workspace_supply& of_this_thread();
};

/// Whether anything was written past the end of a workspace since this was last asked.
bool take_workspace_overrun();

}  // namespace pentad::test
