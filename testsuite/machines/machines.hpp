// Made-up machines, so that no test's outcome or coverage follows the host's cores and caches.
//
// The library stands in for the calls through which os/ sees the machine: affinity, the current CPU, the CPU
// count, the caches in /sys, the control groups and hwloc. So it serves any program, and Pentad needs no
// setting for it. The price: threads still run on the host's CPUs, and the instruction set stays the host's.
#pragma once

#include <array>
#include <string_view>

namespace pentad::test {

struct synthetic_machine {
    std::string_view name;
    int sockets, cores_in_socket, cpus_in_core;
    int l1_kib, l2_kib, l3_kib;  // one L3 for each socket

    constexpr int cores() const { return sockets * cores_in_socket; }
    constexpr int cpus() const { return cores() * cpus_in_core; }
};

inline constexpr std::array<synthetic_machine, 5> synthetic_machines{{
    {"dual", 1, 2, 1, 32, 512, 32 << 10},
    {"single", 1, 1, 1, 32, 256, 2 << 10},
    {"octa", 1, 8, 1, 64, 1024, 16 << 10},
    {"xeon", 2, 48, 2, 48, 2048, 260 << 10},  // Emerald Rapids
    {"huge", 16, 64, 2, 32, 1024, 96 << 10},
}};

/// From now on this process sees the machine of that name, or the real one for "host". Call it before Pentad
/// has looked. At first it sees the one that PENTAD_TEST_MACHINE names, or else "dual".
void pretend_to_be(std::string_view name);

/// Null on the real one.
const synthetic_machine* pretended_machine();

/// From now on, a file that also exists under `root` is read from there.
void pretend_files_under(const char* root);

}  // namespace pentad::test
