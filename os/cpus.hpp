// Which CPUs there are, and where a thread may run. A CPU here is a hardware thread, as the system numbers
// it.
#pragma once

#include <bitset>
#include <cstddef>

#include "os/thread.hpp"

namespace pentad::os {

/// The most that Linux can be built for. A set of fixed size needs no memory.
inline constexpr std::size_t most_cpus = 8192;

using cpu_set = std::bitset<most_cpus>;

/// At least one, whatever this process may use of them.
int online_cpu_count() noexcept;

/// Below most_cpus. Only a hint, as the thread may move at any time; zero if the system does not say.
int current_cpu() noexcept;

/// The CPUs that the process was given: those of the main thread and of this one together, since a caller is
/// often pinned to one of many, and those from which an OpenMP runtime has bound them. Never empty. It may
/// wait for the dynamic linker.
cpu_set cpus_of_process() noexcept;

/// One of those, which stays the same as threads move. It never waits.
int first_cpu_of_process() noexcept;

/// Empty if the system does not say.
cpu_set cpus_of(thread_id thread) noexcept;

/// False, with nothing done, if the system allows none of them.
bool confine(thread_id thread, const cpu_set& cpus) noexcept;

/// What the system lets a program do on an Arm CPU, which cannot be asked directly. All false elsewhere.
struct arm_abilities {
    bool neon = false, dot_product = false, byte_matrices = false, bfloat16 = false,
         reads_id_registers = false;
};

arm_abilities offered_arm_abilities() noexcept;

/// Whether every thread of the process may now use AMX. Linux refuses while one has a small signal stack.
bool ask_for_tile_registers() noexcept;

}  // namespace pentad::os
