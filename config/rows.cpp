#include "config/rows.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

namespace pentad::detail {
namespace {

using enum cpu_features;
using enum cpu_vendor;

constexpr index_t kib = 1024;
constexpr index_t mib = 1024 * kib;

bool is(const cpu_identity& cpu, cpu_vendor vendor, int family, std::initializer_list<int> models = {}) {
    return cpu.vendor == vendor && cpu.family == family &&
           (models.size() == 0 || std::ranges::find(models, cpu.model) != models.end());
}

// Each instruction set ends in a row that matches any CPU, so a new model keeps its best kernels.
// An entry such as `.d = {.kernel = "avx2_dgemm", .mc = 96, .kc = 384, .nc = 4080}` may leave out any field.
// So may `.planner = {.short_k = 64}`, which overrides thresholds.
// clang-format off
constexpr std::array rows{
    config_row{
        .name = "zen4",  // and Zen 5
        .needs = avx2 | fma | avx512,
        .matches = [](const cpu_identity& cpu) { return is(cpu, amd, 0x19) || is(cpu, amd, 0x1a); },
        .caches = {32 * kib, 1 * mib, 32 * mib},
    },
    config_row{
        .name = "skylakex",  // and later; their bfloat16 instruction is no faster than widening
        .needs = avx2 | fma | avx512, .avoids = avx512_bf16,
        .matches = [](const cpu_identity& cpu) { return is(cpu, intel, 6); },
        .caches = {32 * kib, 1 * mib, 24 * mib},
    },
    config_row{.name = "avx512", .needs = avx2 | fma | avx512, .avoids = avx512_bf16},

    config_row{
        .name = "zen2",  // and Zen 3
        .needs = avx2 | fma, .avoids = avx512,
        .matches = [](const cpu_identity& cpu) {
            return (is(cpu, amd, 0x17) && cpu.model >= 0x30) || is(cpu, amd, 0x19);
        },
        .caches = {32 * kib, 512 * kib, 32 * mib},
        .s = {.mc = 96, .kc = 512},
        .d = {.mc = 48, .kc = 512},
        .c = {.mc = 48, .kc = 512},
        .z = {.mc = 36, .kc = 384},
        .i8 = {.mc = 96, .kc = 1024},
    },
    config_row{
        .name = "haswell",  // to Comet Lake
        .needs = avx2 | fma, .avoids = avx512,
        .matches = [](const cpu_identity& cpu) {
            return is(cpu, intel, 6, {0x3c, 0x3d, 0x3f, 0x45, 0x46, 0x47, 0x4e, 0x4f, 0x56, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6});
        },
        .caches = {32 * kib, 256 * kib, 8 * mib},
        .s = {.mc = 144, .kc = 256},
        .d = {.mc = 72, .kc = 256},
        .c = {.mc = 72, .kc = 256},
        .z = {.mc = 48, .kc = 192},
    },
    config_row{.name = "avx2", .needs = avx2 | fma, .avoids = avx512},

    config_row{
        .name = "neoverse_v",  // V1, V2, V3
        .needs = neon,
        .matches = [](const cpu_identity& cpu) { return is(cpu, arm, 0, {0xd40, 0xd4f, 0xd84}); },
        .caches = {64 * kib, 1 * mib, 32 * mib},
    },
    config_row{
        .name = "neoverse_n",  // N1, N2, N3; some have half the usual L2
        .needs = neon,
        .matches = [](const cpu_identity& cpu) { return is(cpu, arm, 0, {0xd0c, 0xd49, 0xd8e}); },
        .caches = {64 * kib, 512 * kib, 16 * mib},
    },
    config_row{.name = "neon", .needs = neon},

    config_row{.name = "portable", .avoids = avx2 | neon},
};
// clang-format on

}  // namespace

std::span<const config_row> config_rows() noexcept { return rows; }

}  // namespace pentad::detail
