// What this CPU is, and which instructions it and the operating system support.
#pragma once

#include <cstdint>
#include <string>

#include <pentad/kernel.hpp>

namespace pentad::detail {

enum class cpu_vendor : std::uint8_t { other, intel, amd, arm };

struct cpu_identity {
    cpu_vendor vendor = cpu_vendor::other;
    int family = 0;  // x86 only
    int model = 0;   // on Arm, the part number
    cpu_features features = cpu_features::none;
};

/// Detected on first use.
cpu_identity host_cpu() noexcept;

/// The marketing name, such as "AMD EPYC 7R13". It is for people: nothing is chosen by it.
std::string cpu_name();

constexpr bool includes(cpu_features offered, cpu_features needs) noexcept {
    return (offered & needs) == needs;
}

constexpr cpu_features without(cpu_features all, cpu_features some) noexcept {
    return static_cast<cpu_features>(static_cast<std::uint64_t>(all) & ~static_cast<std::uint64_t>(some));
}

inline bool is_runnable(cpu_features needs) noexcept { return includes(host_cpu().features, needs); }

/// Whether the system lets this process use features that the CPU has. Only AMX must be asked for, which the
/// first call that names it does. After that the system refuses small signal stacks.
bool is_granted(cpu_features needs) noexcept;

inline bool is_usable(cpu_features needs) noexcept { return is_runnable(needs) && is_granted(needs); }

/// Those of `needs` that this CPU lacks.
cpu_features missing_features(cpu_features needs) noexcept;

/// The enumerators' names with spaces between them, or "none".
std::string feature_names(cpu_features features);

}  // namespace pentad::detail
