#include "frame/runtime/placement.hpp"

#include "config/topology.hpp"
#include "os/cpus.hpp"

namespace pentad::detail {

int l3_groups() noexcept { return host_topology().l3_groups; }

int l3_group_of_this_thread() noexcept {
    return host_topology().l3_group_of_cpu[static_cast<std::size_t>(os::current_cpu())];
}

}  // namespace pentad::detail
