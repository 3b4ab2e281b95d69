#include "frame/runtime/cpu_share.hpp"

#include <algorithm>

#include "config/text.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::detail {
namespace {

/// Slurm lists the nodes in order, as in "4(x2),3". Unless it says which this is, the fullest stands in.
int ranks_under_slurm() {
    const std::string_view id = environment_value("SLURM_NODEID");
    std::int64_t nodes_before = id == "0" ? 0 : positive_number(id).value_or(INT32_MAX);
    int fullest = 1;
    for (std::string_view nodes = environment_value("SLURM_STEP_TASKS_PER_NODE"); !nodes.empty();) {
        std::string_view run = take_field(nodes, ",");
        const int ranks = positive_number(take_field(run, "(")).value_or(1);
        take_field(run, "x");
        nodes_before -= positive_number(take_field(run, ")")).value_or(1);
        if (nodes_before < 0) return ranks;
        fullest = std::max(fullest, ranks);
    }
    return fullest;
}

}  // namespace

int local_ranks() noexcept {
    for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE",
                             "PALS_LOCAL_SIZE", "PMI_LOCAL_SIZE"}) {
        if (const std::optional<int> ranks = positive_number(environment_value(name))) return *ranks;
    }
    return ranks_under_slurm();
}

int fair_thread_count(const topology& machine, std::optional<int> quota, int ranks) noexcept {
    // All ranks compete when they are unbound, half when each is bound to one of two sockets, and so on.
    const std::int64_t rivals =
        std::int64_t{ranks} * machine.cpus / std::max(machine.machine_cpus, machine.cpus);
    const int cores = machine.cores / static_cast<int>(std::max<std::int64_t>(rivals, 1));
    return std::max(std::min(cores, quota ? *quota / ranks : INT32_MAX), 1);
}

}  // namespace pentad::detail
