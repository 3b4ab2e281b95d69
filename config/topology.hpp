// How the CPUs that this process may use share cores and caches.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "config/config.hpp"
#include "os/cpus.hpp"

namespace pentad::detail {

/// A plain value. It describes only the CPUs in the affinity mask that it was made for. Without hwloc,
/// each CPU counts as a core, and all share one cache.
struct topology {
    int cpus = 1;  // hardware threads
    int cores = 1;
    int l3_groups = 1;  // last-level caches
    int numa_nodes = 1;
    int usable_nodes = 1;      // those that have any of these CPUs
    int machine_cpus = 1;      // whatever the mask, but within the container
    cache_sizes caches = {};   // of the best-equipped core; zero where unknown or absent
    bool provisional = false;  // a better answer is being loaded
    std::array<std::uint8_t, os::most_cpus> l3_group_of_cpu = {}, node_of_cpu = {};
};

/// Loaded on first use, which takes milliseconds. It never waits: during another thread's load, and when
/// memory is short, the answer is that of a build without hwloc.
const topology& host_topology() noexcept;

/// Null until that has been loaded.
const topology* loaded_topology() noexcept;

/// The caches of the first usable CPU, for a first call that must not wait for the topology. Zero where
/// unknown.
cache_sizes host_caches() noexcept;

/// A made-up machine in hwloc's notation, such as "pack:2 l3:4(size=32MB) core:8 pu:2", confined to `mask`.
/// Empty if the description is invalid or the build has no hwloc.
std::optional<topology> synthetic_topology(const char* description,
                                           const os::cpu_set& mask = ~os::cpu_set{}) noexcept;

}  // namespace pentad::detail
