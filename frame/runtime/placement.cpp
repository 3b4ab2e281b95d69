#include "frame/runtime/placement.hpp"

#include "config/topology.hpp"

namespace pentad::detail {

int l3_groups() noexcept { return host_topology().l3_groups; }

int l3_group_of_this_thread() noexcept {
    const int cpu = sched_getcpu();
    return cpu >= 0 && cpu < CPU_SETSIZE ? host_topology().l3_group_of_cpu[static_cast<std::size_t>(cpu)] : 0;
}

}  // namespace pentad::detail
