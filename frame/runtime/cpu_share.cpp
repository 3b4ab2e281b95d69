#include "frame/runtime/cpu_share.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <new>
#include <string>

#include "config/text.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::detail {
namespace {

constexpr int unlimited = INT32_MAX;

int divided_up(std::int64_t amount, std::int64_t unit) {
    return static_cast<int>((amount + unit - 1) / unit);
}

/// Empty if it cannot be read.
std::string contents_of(const std::string& path) {
    const auto close = [](std::FILE* opened) { static_cast<void>(std::fclose(opened)); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "re"));
    std::string text;
    std::array<char, 1024> chunk{};
    for (std::size_t count = chunk.size(); file != nullptr && count == chunk.size();) {
        count = std::fread(chunk.data(), 1, chunk.size(), file.get());
        text.append(chunk.data(), count);
    }
    return text;
}

bool lists_cpu(std::string_view controllers) {
    while (!controllers.empty()) {
        if (take_field(controllers, ",") == "cpu") return true;
    }
    return false;
}

/// From lines such as "4:cpu,cpuacct:/path" in v1, and "0::/path" in v2.
std::string_view group_in(std::string_view memberships, bool v2) {
    while (!memberships.empty()) {
        std::string_view line = take_field(memberships, "\n");
        take_field(line, ":");
        const std::string_view controllers = take_field(line, ":");
        if (v2 ? controllers.empty() : lists_cpu(controllers)) return line;
    }
    return {};
}

/// No quota is spelt "max" in v2 and "-1" in v1.
int quota_in(const std::string& folder, bool v2) {
    const std::string text =
        v2 ? contents_of(folder + "/cpu.max")
           : contents_of(folder + "/cpu.cfs_quota_us") + contents_of(folder + "/cpu.cfs_period_us");
    std::string_view rest = text;
    const std::optional<int> time = positive_number(take_field(rest, blanks));
    const std::optional<int> period = positive_number(rest);
    return time && period ? divided_up(*time, *period) : unlimited;
}

/// `mount` is a line of mountinfo: "id parent device subtree place options... - type source options".
int quota_under(std::string_view root, std::string_view mount, std::string_view memberships) {
    const std::size_t dash = mount.find(" - ");
    if (dash == std::string_view::npos) return unlimited;
    std::string_view filesystem = mount.substr(dash + 3);
    const std::string_view type = take_field(filesystem, " ");
    take_field(filesystem, " ");
    const bool v2 = type == "cgroup2";
    if (!v2 && (type != "cgroup" || !lists_cpu(filesystem))) return unlimited;

    for (int skipped = 0; skipped < 3; ++skipped) take_field(mount, " ");
    const std::string_view subtree = take_field(mount, " ");
    const std::string place = std::string(root).append(take_field(mount, " "));

    // A container often mounts only its own part of the hierarchy.
    std::string_view group = group_in(memberships, v2);
    if (subtree != "/") group = group.starts_with(subtree) ? group.substr(subtree.size()) : "";
    int quota = quota_in(place, v2);
    for (; group.size() > 1 && group.starts_with('/'); group = group.substr(0, group.rfind('/'))) {
        quota = std::min(quota, quota_in(place + std::string(group), v2));
    }
    return quota;
}

}  // namespace

std::optional<int> cgroup_cpu_quota(std::string_view root) noexcept {
    try {
        const std::string memberships = contents_of(std::string(root) + "/proc/self/cgroup");
        const std::string mounts = contents_of(std::string(root) + "/proc/self/mountinfo");
        int quota = unlimited;
        for (std::string_view rest = mounts; !rest.empty();) {
            quota = std::min(quota, quota_under(root, take_field(rest, "\n"), memberships));
        }
        return quota == unlimited ? std::nullopt : std::optional(quota);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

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
    return std::max(std::min(cores, quota ? *quota / ranks : unlimited), 1);
}

}  // namespace pentad::detail
