// Tries cases one after another in a child process, where a kernel may crash or hang.
#pragma once

#include <functional>
#include <optional>

#include "bench/check/rules.hpp"

namespace pentad::bench {

struct violation {
    const rule* broken;
    std::string detail;  // whole lines
};

inline constexpr int patience_seconds = 1;

/// Raises SIGPROF after this much CPU time, which a busy machine does not stretch. Zero cancels it.
void set_watchdog(int seconds);

struct case_list {
    std::size_t cases;
    /// Runs in the child.
    std::function<std::optional<violation>(std::size_t index)> attempt;
    /// What a fault at an address means, if it lies in a guard page.
    std::function<std::optional<violation>(const void*)> blame;
};

struct failure {
    std::size_t index;
    violation found;
};

std::optional<failure> first_failure(const case_list& tried);

struct kernel_fault {
    std::string rule;     // its name in docs/command.md
    std::string message;  // the rule, the smallest failing case and what went wrong, in whole lines
};

kernel_fault fault_of(const rule& broken, const std::string& detail);

}  // namespace pentad::bench
