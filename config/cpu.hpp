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

inline bool is_runnable(cpu_features needs) noexcept { return includes(host_cpu().features, needs); }

/// Those of `needs` that this CPU lacks.
cpu_features missing_features(cpu_features needs) noexcept;

/// The enumerators' names with spaces between them, or "none".
std::string feature_names(cpu_features features);

}  // namespace pentad::detail
