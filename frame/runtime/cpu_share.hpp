// How much of the machine is this process's to use.
#pragma once

#include <optional>

#include "config/topology.hpp"

namespace pentad::detail {

/// How many ranks an MPI launcher says that it started on this node; one without a launcher.
int local_ranks() noexcept;

/// One thread for each core, shared out among the ranks that may run on the same ones, and within the quota.
int fair_thread_count(const topology& machine, std::optional<int> quota, int ranks) noexcept;

}  // namespace pentad::detail
