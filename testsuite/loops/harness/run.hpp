// Runs a scenario once and checks every promise that applies to it.
#pragma once

#include "testsuite/loops/harness/circumstances.hpp"
#include "testsuite/loops/harness/scalar_kernel.hpp"
#include "testsuite/loops/harness/scenario.hpp"

namespace pentad::test {

struct report {
    detail::plan how;
    call_effects effects;
    std::string fault;  // the first one

    /// Notes `finding` unless it is empty.
    void note(const char* context, const std::string& finding) {
        if (fault.empty() && !finding.empty()) fault = context + finding;
    }
};

/// Each runs the scenario, and then `plainest(s)`. The first result must have the bits of the second, which
/// must agree with the references. `s` must be valid.
report run_product(const scenario& s);
report run_triangular(const scenario& s);

inline report run(const scenario& s) { return s.is_triangular() ? run_triangular(s) : run_product(s); }

/// The scenario's problem, with null addresses and no epilogue.
detail::problem shape_of(const scenario& s);

/// Also takes the strides, which guard pages between the lines may have stretched.
template <class T>
void point_at(detail::operand& x, detail::strided<T> stored) {
    x.data = stored.data, x.rs = stored.rs, x.cs = stored.cs;
}

/// The plan, from the extents and strides alone.
detail::plan plan_of(const scenario& s);

/// `s` without anything that is promised to leave the bits alone: threads, paths, addresses, leading
/// dimensions, the stride of a vector, caches, memory, batching, and the epilogue.
scenario plainest(scenario s, const detail::plan& how);

/// At most this many tasks do the multiplying.
index_t task_count(const scenario& s, const detail::plan& how);

/// Checks each hint against the next call on the same thread.
std::string check_hints(const scenario& s, const detail::plan& how, std::vector<kernel_call> calls);

}  // namespace pentad::test
