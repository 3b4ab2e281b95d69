// The kernels under test, and the configs that run them.
#pragma once

#include "testsuite/loops/harness/scenario.hpp"

namespace pentad::test {

enum class origin : std::uint8_t {
    catalog,
    twin,    // a tile shape of another instruction set, on the portable vector type
    scalar,  // nothing but a microkernel, as an outside author would write it
};

struct subject {
    element type;
    origin source;
    const char* name;
    int mr, nr;
    const detail::method* by;
    detail::offered_tiles offers;

    /// Narrow types need no tile of their own for it.
    bool has_tiny_path() const { return offers.tiny || (base().is_low_precision() && by->enter == nullptr); }

    /// The plainest scenario that runs this kernel.
    scenario base() const { return {.type = type, .kernel = name}; }
};

/// Every kernel that runs on this CPU.
const std::vector<subject>& subjects();

/// Throws if the scenario names an unknown kernel or row. A row need not be one that this CPU can run. Of
/// this machine, only its instruction sets matter.
detail::config config_of(const scenario& s);

/// The first for the scenario's type.
detail::tuned_method method_of(const scenario& s);

/// Whether the kernel multiplies pairs of bfloat16 in one instruction. That has its own summation order,
/// flushes subnormals, ignores the rounding mode and raises no flags.
bool multiplies_bf16_pairs(const scenario& s);

}  // namespace pentad::test
