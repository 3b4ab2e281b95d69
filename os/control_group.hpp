// The share of CPU time that a container or a service manager has set for this process.
#pragma once

#include <optional>
#include <string_view>

namespace pentad::os {

/// The tightest CPU quota on this process's control group or one above it, in CPUs, rounded up. Both cgroup
/// v1 and v2 count. `root` goes before every path.
std::optional<int> cpu_quota(std::string_view root = "") noexcept;

}  // namespace pentad::os
