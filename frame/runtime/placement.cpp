#include "frame/runtime/placement.hpp"

#include <algorithm>

#include "config/topology.hpp"
#include "os/cpus.hpp"

namespace pentad::detail {

int l3_groups() noexcept { return host_topology().l3_groups; }

int l3_group_of_this_thread() noexcept {
    return host_topology().l3_group_of_cpu[static_cast<std::size_t>(os::current_cpu())];
}

int node_count() noexcept {
    const topology* const machine = loaded_topology();
    return machine != nullptr ? std::min(machine->usable_nodes, most_nodes) : 1;
}

int node_of_this_thread() noexcept {
    if (node_count() == 1) return 0;
    return loaded_topology()->node_of_cpu[static_cast<std::size_t>(os::current_cpu())] % most_nodes;
}

}  // namespace pentad::detail
