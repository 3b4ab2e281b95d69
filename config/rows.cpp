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

// Measured on Ice Lake, whose L3 is slow and which loads little more than one 64-byte vector in a cycle.
constexpr thresholds for_xeons = {
    .dot_triangle_vectors = 0,
    .dot_ragged_vectors = 0,
    .dot_max_fill = 800,
    .row_panel_k = 160,
    .tall_direct_max_cols = 128,
    .term_kc_multiple = 2,
    .transposing_copy_halves = 14,
    .short_k_direct_max_cols = 128,
    .align_a_min_cols = 48,
    .copy_b_min_panels = 1 << 19,
    .mapped_pages = 64,
    .resident_share = 800,
    .nearby_share = 1700,
    .cycles_per_thread = 4000,
    .shared_line_cost = 8000,
    .traded_line_cycles = 24,
};

// Each block of A starts on new pages of C, and a Xeon is slow to map those, so its blocks are tall.
constexpr index_t xeon_a_share = 600;

// Each instruction set ends in a row that matches any CPU, so a new model keeps its best kernels.
// An entry such as `.d = {.kernel = "avx2_dgemm", .mc = 96, .kc = 384, .nc = 4080}` may leave out any field.
// So may `.planner = {.short_k = 64}`, which overrides thresholds.
// A row that does not say that it was measured is derived from its CPU's caches and instructions.
// clang-format off
constexpr std::array rows{
    config_row{
        .name = "zen5",
        .needs = avx2 | fma | avx512,
        .matches = [](const cpu_identity& cpu) { return is(cpu, amd, 0x1a); },
        .caches = {48 * kib, 1 * mib, 32 * mib},
    },
    config_row{
        .name = "zen4",
        .needs = avx2 | fma | avx512,
        .matches = [](const cpu_identity& cpu) { return is(cpu, amd, 0x19); },
        .caches = {32 * kib, 1 * mib, 32 * mib},
    },
    config_row{
        .name = "amx",  // sapphirerapids with its matrix unit, which only this name turns on
        .needs = avx2 | fma | avx512 | avx512_vnni | amx, .avoids = avx512_bf16,
        .matches = [](const cpu_identity& /*cpu*/) { return false; },
        .caches = {48 * kib, 2 * mib, 60 * mib},
        .a_share = xeon_a_share, .planner = for_xeons,
    },
    config_row{
        .name = "sapphirerapids",  // and Emerald, Granite and Diamond; vdpbf16ps has half the rate of widening
        .needs = avx2 | fma | avx512, .avoids = avx512_bf16,
        .matches = [](const cpu_identity& cpu) { return is(cpu, intel, 6, {0x8f, 0xcf, 0xad, 0xae}) || is(cpu, intel, 19); },
        .caches = {48 * kib, 2 * mib, 60 * mib},
        .a_share = xeon_a_share, .i8 = {.kc = 2048}, .planner = for_xeons,
    },
    config_row{
        .name = "skylakex",  // to Ice Lake, on which it was measured
        .needs = avx2 | fma | avx512, .avoids = avx512_bf16, .too_wide_to_stream = avx512,
        .matches = [](const cpu_identity& cpu) { return is(cpu, intel, 6); },
        .caches = {32 * kib, 1 * mib, 24 * mib},
        .a_share = xeon_a_share, .i8 = {.kc = 2048}, .planner = for_xeons,
    },
    config_row{.name = "avx512", .needs = avx2 | fma | avx512, .avoids = avx512_bf16},

    config_row{
        .name = "zen2",  // and Zen 3, on which it was measured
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
        .name = "alderlake",  // to Lunar Lake; a block of A fits an efficiency core's quarter of its L2
        .needs = avx2 | fma, .avoids = avx512,
        .matches = [](const cpu_identity& cpu) {
            return is(cpu, intel, 6, {0x97, 0x9a, 0xbe, 0xb7, 0xba, 0xbf, 0xaa, 0xac, 0xb5, 0xc5, 0xc6, 0xbd});
        },
        .caches = {32 * kib, 512 * kib, 24 * mib},
        .s = {.mc = 96}, .d = {.mc = 48}, .c = {.mc = 48}, .z = {.mc = 24},
        .bf16 = {.mc = 96}, .i8 = {.mc = 96, .kc = 1024}, .f16 = {.mc = 96},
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
        .name = "neoverse_v2",  // and V3; its matrix instructions soon use up a k block, so those are long
        .needs = neon,
        .matches = [](const cpu_identity& cpu) { return is(cpu, arm, 0, {0xd4f, 0xd84}); },
        .caches = {64 * kib, 2 * mib, 32 * mib},
        .i8 = {.kc = 2048},
    },
    config_row{
        .name = "neoverse_v",  // V1, likewise
        .needs = neon,
        .matches = [](const cpu_identity& cpu) { return is(cpu, arm, 0, {0xd40}); },
        .caches = {64 * kib, 1 * mib, 32 * mib},
        .i8 = {.kc = 2048},
    },
    config_row{
        .name = "neoverse_n",  // N1, N2, N3; some have half the usual L2
        .needs = neon,
        .matches = [](const cpu_identity& cpu) { return is(cpu, arm, 0, {0xd0c, 0xd49, 0xd8e}); },
        .caches = {64 * kib, 512 * kib, 16 * mib},
    },
    config_row{.name = "neon", .needs = neon, .avoids = neon_bf16},  // on some cores it is slower than widening

    config_row{.name = "portable", .avoids = avx2 | neon},
};
// clang-format on

}  // namespace

std::span<const config_row> config_rows() noexcept { return rows; }

}  // namespace pentad::detail
