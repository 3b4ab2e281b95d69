#include "config/topology.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#ifdef PENTAD_HAS_HWLOC
#include <hwloc.h>
#endif

#include "config/fork_delay.hpp"
#include "config/once.hpp"
#include "config/processor.hpp"

namespace pentad::detail {
namespace {

int online_cpus() { return static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L)); }

topology flat_topology() {
    const cpu_set_t mask = usable_cpus();
    topology flat;
    flat.cpus = flat.cores = CPU_COUNT(&mask);
    flat.machine_cpus = std::max(online_cpus(), flat.cpus);
#ifdef _SC_LEVEL1_DCACHE_SIZE
    const auto size = [](int name) { return std::max<index_t>(sysconf(name), 0); };
    flat.caches = {size(_SC_LEVEL1_DCACHE_SIZE), size(_SC_LEVEL2_CACHE_SIZE), size(_SC_LEVEL3_CACHE_SIZE)};
#endif
    return flat;
}

#ifdef PENTAD_HAS_HWLOC

/// Counts the different objects in a sequence where equal ones are adjacent.
struct run_counter {
    hwloc_obj_t last = nullptr;
    int count = 0;

    void add(hwloc_obj_t object) {
        if (object != last) ++count;
        last = object;
    }
};

topology summarise(hwloc_topology_t machine, const cpu_set_t* mask) {
    topology found{.cpus = 0};
    found.machine_cpus = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_PU);
    found.numa_nodes = std::max(hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_NUMANODE), 1);
    run_counter cores;
    run_counter groups;
    for (hwloc_obj_t cpu = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PU, 0); cpu != nullptr;
         cpu = cpu->next_cousin) {
        if (cpu->os_index >= CPU_SETSIZE || (mask != nullptr && !CPU_ISSET(cpu->os_index, mask))) continue;
        const auto above = [&](hwloc_obj_type_t type, hwloc_obj_t otherwise = nullptr) {
            hwloc_obj_t object = hwloc_get_ancestor_obj_by_type(machine, type, cpu);
            return object != nullptr ? object : otherwise;
        };
        const auto bytes = [](hwloc_obj_t cache) {
            return cache != nullptr ? static_cast<index_t>(cache->attr->cache.size) : 0;
        };
        ++found.cpus;
        cores.add(above(HWLOC_OBJ_CORE, cpu));
        groups.add(above(HWLOC_OBJ_L3CACHE, above(HWLOC_OBJ_PACKAGE, hwloc_get_root_obj(machine))));
        found.l3_group_of_cpu[cpu->os_index] = static_cast<std::uint8_t>(groups.count - 1);

        // Efficiency cores share one L2 between several.
        hwloc_obj_t l2 = above(HWLOC_OBJ_L2CACHE);
        const int sharers =
            l2 != nullptr ? hwloc_get_nbobjs_inside_cpuset_by_type(machine, l2->cpuset, HWLOC_OBJ_CORE) : 1;
        found.caches.l1 = std::max(found.caches.l1, bytes(above(HWLOC_OBJ_L1CACHE)));
        found.caches.l2 = std::max(found.caches.l2, bytes(l2) / std::max(sharers, 1));
        found.caches.l3 = std::max(found.caches.l3, bytes(above(HWLOC_OBJ_L3CACHE)));
    }
    found.cores = cores.count;
    found.l3_groups = std::min(groups.count, UINT8_MAX + 1);
    return found;
}

/// A null description means this machine.
std::optional<topology> ask_hwloc(const char* description, const cpu_set_t* mask) {
    const borrowed_fp_modes keeps_callers_flags(read_fp_state().control);
    hwloc_topology_t machine = nullptr;
    if (hwloc_topology_init(&machine) != 0) return std::nullopt;

    // Without this flag, hwloc moves the calling thread to every CPU in turn.
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING;
#if HWLOC_API_VERSION >= 0x20800
    flags |=
        HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS | HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
    std::optional<topology> found;
    if (hwloc_topology_set_flags(machine, flags) == 0 &&
        (description == nullptr || hwloc_topology_set_synthetic(machine, description) == 0) &&
        hwloc_topology_load(machine) == 0) {
        found = summarise(machine, mask);
    }
    hwloc_topology_destroy(machine);
    return found && found->cpus > 0 ? found : std::nullopt;
}

#else

std::optional<topology> ask_hwloc(const char* /*description*/, const cpu_set_t* /*mask*/) {
    return std::nullopt;
}

#endif

/// hwloc and the plugins that it opens do not survive a failed allocation.
bool hwloc_has_room() {
    constexpr std::size_t room = std::size_t{64} << 20U;
    void* probe =
        mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return probe != MAP_FAILED && munmap(probe, room) == 0;
}

constinit std::atomic<bool> loaded{false};
constinit std::atomic<pid_t> loader{0};

const topology& provisional_topology() {
    static constinit once_flag made;
    static constinit topology flat;
    made.call([] {
        flat = flat_topology();
        flat.provisional = true;
    });
    return flat;
}

}  // namespace

cpu_set_t usable_cpus() noexcept {
    cpu_set_t usable{};
    for (const pid_t thread : {getpid(), pid_t{0}}) {
        cpu_set_t mask{};
        if (sched_getaffinity(thread, sizeof mask, &mask) == 0) CPU_OR(&usable, &usable, &mask);
    }
    if (CPU_COUNT(&usable) == 0) {
        for (int cpu = std::min(online_cpus(), CPU_SETSIZE); cpu-- > 0;) CPU_SET(cpu, &usable);
    }
    return usable;
}

const topology& host_topology() noexcept {
    static constinit topology host;
    if (loaded.load(std::memory_order_acquire)) return host;

    const fork_delay no_fork;  // hwloc opens plugins
    if (!no_fork) return provisional_topology();
    // Waiting could deadlock: hwloc needs the dynamic linker's lock, which this thread may hold.
    const pid_t self = getpid();
    const pid_t earlier_loader = loader.exchange(self);
    if (earlier_loader == self) return provisional_topology();

    // If a fork came in mid-load after all, hwloc's own lock may be held for good.
    const cpu_set_t mask = usable_cpus();
    const auto found = earlier_loader == 0 && hwloc_has_room() ? ask_hwloc(nullptr, &mask) : std::nullopt;
    host = found ? *found : flat_topology();
    loaded.store(true, std::memory_order_release);
    return host;
}

cache_sizes host_caches() noexcept { return flat_topology().caches; }

std::optional<topology> synthetic_topology(const char* description, const cpu_set_t* mask) noexcept {
    return description != nullptr ? ask_hwloc(description, mask) : std::nullopt;
}

}  // namespace pentad::detail
