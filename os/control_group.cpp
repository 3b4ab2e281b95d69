#include "os/control_group.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

#include "os/files.hpp"

namespace pentad::os {
namespace {

constexpr int unlimited = INT32_MAX;

/// Empty if it cannot be read. The files of /proc do not tell their sizes.
std::string contents_of(const std::string& path) {
    for (std::string text(8192, '\0');; text.resize(8 * text.size())) {
        if (const std::size_t size = read_file(path.c_str(), text).size(); size < text.size())
            return text.substr(0, size);
    }
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    for (std::size_t start = 0; start <= text.size(); start += fields.back().size() + 1)
        fields.push_back(text.substr(start, text.find(separator, start) - start));
    return fields;
}

bool lists_cpu(std::string_view controllers) {
    return std::ranges::count(split(controllers, ','), "cpu") > 0;
}

/// From lines such as "4:cpu,cpuacct:/path" in v1, and "0::/path" in v2. A path may hold colons too.
std::string_view group_in(std::string_view memberships, bool v2) {
    for (const std::string_view line : split(memberships, '\n')) {
        const auto fields = split(line, ':');
        if (fields.size() >= 3 && (v2 ? fields[1].empty() : lists_cpu(fields[1])))
            return line.substr(fields[0].size() + fields[1].size() + 2);
    }
    return {};
}

/// No quota is spelt "max" in v2 and "-1" in v1.
int quota_in(const std::string& folder, bool v2) {
    const std::string text =
        v2 ? contents_of(folder + "/cpu.max")
           : contents_of(folder + "/cpu.cfs_quota_us") + contents_of(folder + "/cpu.cfs_period_us");
    char* rest = nullptr;
    const long long time = std::strtoll(text.c_str(), &rest, 10);
    const long long period = std::strtoll(rest, nullptr, 10);
    if (time <= 0 || period <= 0) return unlimited;
    return static_cast<int>(std::min<long long>((time - 1) / period + 1, unlimited));
}

/// `mount` is a line of mountinfo: "id parent device subtree place options... - type source options".
int quota_under(std::string_view root, std::string_view mount, std::string_view memberships) {
    const std::size_t dash = mount.find(" - cgroup");
    if (dash == std::string_view::npos) return unlimited;
    const auto where = split(mount.substr(0, dash), ' ');
    const auto filesystem = split(mount.substr(dash + 3), ' ');
    if (where.size() < 5 || filesystem.size() < 3) return unlimited;
    const bool v2 = filesystem[0] == "cgroup2";
    if (!v2 && !lists_cpu(filesystem[2])) return unlimited;

    const std::string_view subtree = where[3];
    const std::string place = std::string(root).append(where[4]);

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

std::optional<int> cpu_quota(std::string_view root) noexcept {
    try {
        const std::string memberships = contents_of(std::string(root) + "/proc/self/cgroup");
        const std::string mounts = contents_of(std::string(root) + "/proc/self/mountinfo");
        int quota = unlimited;
        for (const std::string_view mount : split(mounts, '\n'))
            quota = std::min(quota, quota_under(root, mount, memberships));
        return quota == unlimited ? std::nullopt : std::optional(quota);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace pentad::os
