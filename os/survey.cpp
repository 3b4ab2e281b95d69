#include "os/survey.hpp"

#ifdef PENTAD_HAS_HWLOC

#include <hwloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "os/memory.hpp"

namespace pentad::os {
namespace {

surveyed_cpu describe(hwloc_topology_t machine, hwloc_obj_t cpu) {
    const auto above = [&](hwloc_obj_type_t type, hwloc_obj_t otherwise = nullptr) {
        hwloc_obj_t object = hwloc_get_ancestor_obj_by_type(machine, type, cpu);
        return object != nullptr ? object : otherwise;
    };
    const auto bytes = [&](hwloc_obj_type_t type) {
        hwloc_obj_t cache = above(type);
        return cache != nullptr ? static_cast<std::int64_t>(cache->attr->cache.size) : 0;
    };
    // Efficiency cores share one L2 between several.
    hwloc_obj_t l2 = above(HWLOC_OBJ_L2CACHE);
    const int sharers =
        l2 != nullptr ? hwloc_get_nbobjs_inside_cpuset_by_type(machine, l2->cpuset, HWLOC_OBJ_CORE) : 1;
    hwloc_obj_t node = cpu;
    while (node->memory_arity == 0 && node->parent != nullptr) node = node->parent;
    hwloc_obj_t last_cache = above(HWLOC_OBJ_L3CACHE, above(HWLOC_OBJ_PACKAGE, hwloc_get_root_obj(machine)));
    return {.number = static_cast<int>(cpu->os_index),
            .core = above(HWLOC_OBJ_CORE, cpu),
            .last_cache = node->depth > last_cache->depth ? node : last_cache,
            .node = node,
            .caches = {bytes(HWLOC_OBJ_L1CACHE), bytes(HWLOC_OBJ_L2CACHE) / std::max(sharers, 1),
                       bytes(HWLOC_OBJ_L3CACHE)}};
}

bool take_description(hwloc_topology_t machine, const char* description) {
    const auto set = std::string_view(description).ends_with(".xml") ? hwloc_topology_set_xml
                                                                     : hwloc_topology_set_synthetic;
    return set(machine, description) == 0;
}

/// A chroot or a sandbox may lack it.
bool has_topology_in_sysfs() {
    char folder[64];
    std::snprintf(folder, sizeof folder, "/sys/devices/system/cpu/cpu%d/topology",
                  std::max(sched_getcpu(), 0));
    return access(folder, X_OK) == 0;
}

}  // namespace

std::optional<int> survey_machine(const char* description, cpu_visitor& visitor) noexcept {
    // hwloc and the plugins that it opens do not survive a failed allocation.
    constexpr std::size_t ample_room = std::size_t{64} << 20U;
    hwloc_topology_t machine = nullptr;
    if (!has_room_for(ample_room) || hwloc_topology_init(&machine) != 0) return std::nullopt;

    // This part of hwloc moves the calling thread to every CPU in turn. On other CPUs it is absent.
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    // This part would print a complaint, and find nothing.
    if (!has_topology_in_sysfs())
        hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "linux");
    unsigned long flags = 0;
#if HWLOC_API_VERSION >= 0x20800
    flags =
        HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS | HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
    std::optional<int> numa_nodes;
    if (hwloc_topology_set_flags(machine, flags) == 0 &&
        (description == nullptr || take_description(machine, description)) &&
        hwloc_topology_load(machine) == 0) {
        for (hwloc_obj_t cpu = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PU, 0); cpu != nullptr;
             cpu = cpu->next_cousin) {
            visitor.visit(describe(machine, cpu));
        }
        numa_nodes = std::max(hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_NUMANODE), 1);
    }
    hwloc_topology_destroy(machine);
    return numa_nodes;
}

}  // namespace pentad::os

#else

std::optional<int> pentad::os::survey_machine(const char* /*description*/,
                                              cpu_visitor& /*visitor*/) noexcept {
    return std::nullopt;
}

#endif
