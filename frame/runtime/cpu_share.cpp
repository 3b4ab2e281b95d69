#include "frame/runtime/cpu_share.hpp"

#include <algorithm>

#include "config/text.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::detail {

int local_ranks() noexcept {
    for (const char* name :
         {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE"}) {
        if (const std::optional<int> ranks = positive_number(environment_value(name))) return *ranks;
    }
    // Slurm lists every node, as in "4(x2),3", with the fullest first.
    std::string_view nodes = environment_value("SLURM_STEP_TASKS_PER_NODE");
    return positive_number(take_field(nodes, "(,")).value_or(1);
}

int fair_thread_count(const topology& machine, std::optional<int> quota, int ranks) noexcept {
    // All ranks compete when they are unbound, half when each is bound to one of two sockets, and so on.
    const std::int64_t rivals =
        std::int64_t{ranks} * machine.cpus / std::max(machine.machine_cpus, machine.cpus);
    const int cores = machine.cores / static_cast<int>(std::max<std::int64_t>(rivals, 1));
    return std::max(std::min(cores, quota ? *quota / ranks : INT32_MAX), 1);
}

}  // namespace pentad::detail
