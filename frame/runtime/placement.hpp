// Where threads are running. The first use loads the topology, so a one-thread call should not ask.
#pragma once

namespace pentad::detail {

/// How many last-level caches the usable CPUs are spread over. At least one. Those of one node are
/// neighbours.
int l3_groups() noexcept;

/// In [0, l3_groups()). Only a hint: the thread may move at any time.
int l3_group_of_this_thread() noexcept;

// These two never load the topology. Until it is there, all is one node.

inline constexpr int most_nodes = 31;  // more share their numbers

/// The NUMA nodes that have usable CPUs.
int node_count() noexcept;
int node_of_this_thread() noexcept;

}  // namespace pentad::detail
