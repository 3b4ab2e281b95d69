// How much of the machine is this process's to use.
#pragma once

#include <optional>
#include <string_view>

#include "config/topology.hpp"

namespace pentad::detail {

/// The tightest CPU quota on this process's control group or one above it, in CPUs, rounded up. Both cgroup
/// v1 and v2 count. `root` goes before every path.
std::optional<int> cgroup_cpu_quota(std::string_view root = "") noexcept;

/// How many ranks an MPI launcher says that it started on this node; one without a launcher.
int local_ranks() noexcept;

/// One thread for each core, shared out among the ranks that may run on the same ones, and within the quota.
int fair_thread_count(const topology& machine, std::optional<int> quota, int ranks) noexcept;

}  // namespace pentad::detail
