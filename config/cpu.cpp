#include "config/cpu.hpp"

#include <array>
#include <cstring>
#include <string_view>
#include <utility>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "config/once.hpp"
#include "config/text.hpp"
#include "os/cpus.hpp"

namespace pentad::detail {
namespace {

using enum cpu_features;

[[maybe_unused]] constexpr bool has_all(std::uint64_t word, std::uint64_t bits) {
    return (word & bits) == bits;
}

#if defined(__x86_64__)

struct cpuid_leaf {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

/// All zeros for a leaf that the CPU does not have.
cpuid_leaf cpuid(unsigned leaf, unsigned subleaf = 0) {
    cpuid_leaf r;
    __get_cpuid_count(leaf, subleaf, &r.eax, &r.ebx, &r.ecx, &r.edx);
    return r;
}

/// Which registers the operating system preserves. CPUID alone would claim features that it has turned off.
unsigned preserved_registers(const cpuid_leaf& basic) {
    if (!has_all(basic.ecx, bit_OSXSAVE)) return 0;
    unsigned low = 0;
    asm volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}

cpu_features detect_features(const cpuid_leaf& basic) {
    constexpr unsigned ymm_registers = 0x06;
    constexpr unsigned zmm_registers = 0xe6;
    const unsigned preserved = preserved_registers(basic);
    if (!has_all(preserved, ymm_registers) || !has_all(basic.ecx, bit_AVX)) return none;

    const cpuid_leaf extended = cpuid(7);
    const cpuid_leaf newer = extended.eax >= 1 ? cpuid(7, 1) : cpuid_leaf{};
    // Every CPU that has AVX2 has F16C.
    cpu_features found = (has_all(basic.ecx, bit_FMA) ? fma : none) |
                         (has_all(extended.ebx, bit_AVX2) && has_all(basic.ecx, bit_F16C) ? avx2 : none);
    if (found != (avx2 | fma)) return found;
    if (has_all(newer.eax, bit_AVXVNNI)) found = found | avx_vnni;

    constexpr unsigned avx512_subsets =
        bit_AVX512F | bit_AVX512CD | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    if (!has_all(preserved, zmm_registers) || !has_all(extended.ebx, avx512_subsets)) {
        return found;
    }
    constexpr unsigned tile_registers = 0x60000;
    constexpr unsigned amx_subsets = 1U << 22U | 1U << 24U | 1U << 25U;  // BF16, TILE and INT8
    if (has_all(preserved, tile_registers) && has_all(extended.edx, amx_subsets)) found = found | amx;
    return found | avx512 | (has_all(extended.ecx, bit_AVX512VNNI) ? avx512_vnni : none) |
           (has_all(newer.eax, bit_AVX512BF16) ? avx512_bf16 : none);
}

cpu_identity detect() {
    cpu_identity cpu;
    const unsigned vendor = cpuid(0).ebx;
    if (vendor == signature_INTEL_ebx) cpu.vendor = cpu_vendor::intel;
    if (vendor == signature_AMD_ebx) cpu.vendor = cpu_vendor::amd;

    const cpuid_leaf basic = cpuid(1);
    const auto field = [&](unsigned shift, unsigned mask) {
        return static_cast<int>((basic.eax >> shift) & mask);
    };
    const int base_family = field(8, 0xf);
    cpu.family = base_family + (base_family == 0xf ? field(20, 0xff) : 0);
    cpu.model = field(4, 0xf) + (base_family >= 6 ? 16 * field(16, 0xf) : 0);
    cpu.features = detect_features(basic);
    return cpu;
}

std::string brand() {
    const std::array leaves{cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004)};
    std::array<char, sizeof leaves + 1> text{};
    std::memcpy(text.data(), leaves.data(), sizeof leaves);
    return std::string(trimmed(text.data()));
}

#elif defined(__aarch64__)

cpu_identity detect() {
    const os::arm_abilities offered = os::offered_arm_abilities();
    cpu_identity cpu;
    cpu.features = (offered.neon ? neon : none) | (offered.dot_product ? neon_dot : none) |
                   (offered.byte_matrices ? neon_i8mm : none) | (offered.bfloat16 ? neon_bf16 : none);
    if (offered.reads_id_registers) {  // Linux emulates this privileged read
        constexpr std::uint64_t designed_by_arm = 0x41;
        std::uint64_t id = 0;
        asm volatile("mrs %0, midr_el1" : "=r"(id));
        if (((id >> 24U) & 0xffU) == designed_by_arm) cpu.vendor = cpu_vendor::arm;
        cpu.model = static_cast<int>((id >> 4U) & 0xfffU);
    }
    return cpu;
}

// These CPUs do not know their own names.
std::string brand() {
    constexpr std::array<std::pair<int, const char*>, 6> parts{
        {{0xd0c, "N1"}, {0xd49, "N2"}, {0xd8e, "N3"}, {0xd40, "V1"}, {0xd4f, "V2"}, {0xd84, "V3"}}};
    const cpu_identity cpu = host_cpu();
    for (const auto& [part, name] : parts) {
        if (cpu.vendor == cpu_vendor::arm && cpu.model == part) return std::string("Arm Neoverse ") + name;
    }
    return "AArch64";
}

#else

cpu_identity detect() { return {}; }
std::string brand() { return {}; }

#endif

}  // namespace

cpu_identity host_cpu() noexcept {
    static constinit once_flag detected;
    static constinit cpu_identity cpu;
    detected.call([] { cpu = detect(); });
    return cpu;
}

bool is_granted(cpu_features needs) noexcept {
    if (!includes(needs, amx)) return true;
    // The first answer stands, since the bits and the packed layouts follow it. A child inherits both.
    static constinit once_flag asked;
    static constinit bool granted = false;
    asked.call([] { granted = os::ask_for_tile_registers(); });
    return granted;
}

std::string cpu_name() {
    const std::string name = brand();
    return name.empty() ? "unknown" : name;
}

cpu_features missing_features(cpu_features needs) noexcept { return without(needs, host_cpu().features); }

std::string feature_names(cpu_features features) {
    constexpr std::array<std::pair<cpu_features, const char*>, 11> known{{{avx2, "avx2"},
                                                                          {fma, "fma"},
                                                                          {avx_vnni, "avx_vnni"},
                                                                          {avx512, "avx512"},
                                                                          {avx512_vnni, "avx512_vnni"},
                                                                          {avx512_bf16, "avx512_bf16"},
                                                                          {amx, "amx"},
                                                                          {neon, "neon"},
                                                                          {neon_dot, "neon_dot"},
                                                                          {neon_i8mm, "neon_i8mm"},
                                                                          {neon_bf16, "neon_bf16"}}};
    std::string names;
    for (const auto& [feature, name] : known) {
        if (includes(features, feature)) names.append(name).append(" ");
        features = without(features, feature);
    }
    if (features != none) names += "unknown";
    return names.empty() ? "none" : std::string(trimmed(names));
}

}  // namespace pentad::detail
