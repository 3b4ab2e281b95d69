#include "config/topology.hpp"

#include <algorithm>
#include <atomic>

#include "config/once.hpp"
#include "config/processor.hpp"
#include "os/fork.hpp"
#include "os/survey.hpp"

namespace pentad::detail {
namespace {

topology flat_topology(const os::cpu_set& mask) {
    topology flat;
    flat.cpus = flat.cores = static_cast<int>(mask.count());
    flat.machine_cpus = std::max(os::online_cpu_count(), flat.cpus);
    flat.caches = host_caches();
    return flat;
}

/// Counts the different objects in a sequence where equal ones are adjacent.
struct run_counter {
    const void* last = nullptr;
    int count = 0;

    int add(const void* object) {
        if (object != last) ++count;
        last = object;
        return count;
    }
};

/// Adds up the CPUs of a survey that are in a mask.
class summary final : public os::cpu_visitor {
public:
    explicit summary(const os::cpu_set& mask) : mask_(mask) {}

    void visit(const os::surveyed_cpu& cpu) noexcept override {
        ++found.machine_cpus;
        const auto number = static_cast<std::size_t>(cpu.number);
        if (number >= os::most_cpus || !mask_[number]) return;
        ++found.cpus;
        found.cores = cores_.add(cpu.core);
        found.l3_groups = std::min(groups_.add(cpu.last_cache), UINT8_MAX + 1);
        found.l3_group_of_cpu[number] = static_cast<std::uint8_t>(groups_.count - 1);
        found.usable_nodes = std::min(nodes_.add(cpu.node), UINT8_MAX + 1);
        found.node_of_cpu[number] = static_cast<std::uint8_t>(nodes_.count - 1);
        found.caches.l1 = std::max(found.caches.l1, cpu.caches.l1);
        found.caches.l2 = std::max(found.caches.l2, cpu.caches.l2);
        found.caches.l3 = std::max(found.caches.l3, cpu.caches.l3);
    }

    topology found{.cpus = 0, .machine_cpus = 0};

private:
    const os::cpu_set& mask_;
    run_counter cores_, groups_, nodes_;
};

/// A null description means this machine.
std::optional<topology> surveyed_topology(const char* description, const os::cpu_set& mask) {
    const borrowed_fp_modes keeps_callers_flags(read_fp_state().control);
    summary sum(mask);
    const std::optional<int> numa_nodes = os::survey_machine(description, sum);
    if (!numa_nodes || sum.found.cpus == 0) return std::nullopt;
    sum.found.numa_nodes = *numa_nodes;
    return sum.found;
}

constinit topology host;
constinit std::atomic<bool> loaded{false};
constinit std::atomic<int> loading_process{0};

const topology& provisional_topology() {
    static constinit once_flag made;
    static constinit topology flat;
    const os::cpu_set mask = os::cpus_of_process();  // may wait, so not under the lock
    made.call([&] {
        flat = flat_topology(mask);
        flat.provisional = true;
    });
    return flat;
}

}  // namespace

const topology& host_topology() noexcept {
    if (loaded.load(std::memory_order_acquire)) return host;

    const os::fork_delay no_fork;  // hwloc opens plugins
    if (!no_fork) return provisional_topology();
    // Waiting could deadlock: hwloc needs the dynamic linker's lock, which this thread may hold.
    const int self = os::process_id();
    const int earlier_loader = loading_process.exchange(self);
    if (earlier_loader == self) return provisional_topology();

    // If a fork came in mid-load after all, hwloc's own lock may be held for good.
    const os::cpu_set mask = os::cpus_of_process();
    const auto found = earlier_loader == 0 ? surveyed_topology(nullptr, mask) : std::nullopt;
    host = found ? *found : flat_topology(mask);
    loaded.store(true, std::memory_order_release);
    return host;
}

const topology* loaded_topology() noexcept {
    return loaded.load(std::memory_order_acquire) ? &host : nullptr;
}

cache_sizes host_caches() noexcept {
    static constinit once_flag read;
    static constinit os::cache_bytes bytes;
    // Not the current CPU, or the blocksizes of a machine with two kinds of core would vary between runs.
    read.call([] { bytes = os::caches_of(os::first_cpu_of_process()); });
    return {bytes.l1, bytes.l2, bytes.l3};
}

std::optional<topology> synthetic_topology(const char* description, const os::cpu_set& mask) noexcept {
    return description != nullptr ? surveyed_topology(description, mask) : std::nullopt;
}

}  // namespace pentad::detail
