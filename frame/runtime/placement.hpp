// Where threads are running. The first use loads the topology, so a one-thread call should not ask.
#pragma once

namespace pentad::detail {

/// How many last-level caches the usable CPUs are spread over. At least one.
int l3_groups() noexcept;

/// In [0, l3_groups()). Only a hint: the thread may move at any time.
int l3_group_of_this_thread() noexcept;

}  // namespace pentad::detail
