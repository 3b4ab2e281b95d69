#include "config/registry.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "config/blocksize_text.hpp"
#include "config/cache_model.hpp"
#include "kernels/catalog.hpp"

namespace pentad::detail {
namespace {

using enum cpu_features;
using cause = config_error::cause;

constexpr index_t kib = 1024;
constexpr cpu_features x86_avx2 = avx2 | fma;
constexpr cpu_features x86_all = x86_avx2 | avx512 | avx512_vnni | avx512_bf16;
constexpr cpu_features everything = x86_all | neon | neon_dot;

/// One type's part of a config, without the type.
struct choice {
    std::string label, kernel, companion;
    cpu_features needs;
    blocksizes blocks;
    tile_shape tile;
    bool fused, companion_copies;
};

template <class T>
choice choice_of(const tuned_kernel<T>& tuned) {
    const kernel_slots<T>* own = tuned.kernel->slots;
    const kernel_slots<T>& helper = *tuned.companion->slots;
    return {std::string(type_label<T>),
            tuned.kernel->name,
            tuned.companion->name,
            tuned.kernel->needs | tuned.companion->needs,
            tuned.blocks,
            shape_of(*tuned.kernel),
            own == nullptr || own->fused,
            helper.copy != nullptr && helper.lanes > 0};
}

auto choices_of(const config& tuning) {
    return std::apply([](const auto&... tuned) { return std::array{choice_of(tuned)...}; }, tuning.kernels);
}

void expect_invariants(const config& tuning) {
    EXPECT_GT(std::min({tuning.caches.l1, tuning.caches.l2, tuning.caches.l3}), 0);
    for (const choice& each : choices_of(tuning)) {
        SCOPED_TRACE(std::string(tuning.name) + " " + each.kernel);
        const auto [mc, kc, nc] = each.blocks;
        const auto panel = [&](index_t width, const panel_format& format) {
            return (width * (each.blocks.kc * format.element_bytes + format.trailer_bytes) + 63) / 64 * 64;
        };
        EXPECT_GT(std::min({mc, kc, nc}), 0);
        EXPECT_EQ(mc % each.tile.mr + nc % each.tile.nr + kc % each.tile.a.group + kc % each.tile.b.group, 0);
        EXPECT_LE(panel(each.tile.mr, each.tile.a) + panel(each.tile.nr, each.tile.b), max_micropanel_bytes);
        EXPECT_TRUE(each.companion_copies || each.label == "i8");
    }
}

const config_row& row_named(std::string_view name) {
    return *std::ranges::find(config_rows(), name,
                              [](const config_row& row) { return std::string_view(row.name); });
}

/// Whether this build has the row's kernels, runnable or not.
bool is_built(const config_row& row) {
    return std::ranges::any_of(catalog<float>(), [&](const auto* kernel) {
        return includes(row.needs, kernel->needs) && (kernel->needs != none || row.needs == none);
    });
}

void expect_error(const std::function<void()>& attempt, cause why, const std::string& words) {
    try {
        attempt();
        ADD_FAILURE() << "no error about " << words;
    } catch (const config_error& error) {
        EXPECT_TRUE(error.why() == why) << error.what();
        EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
    }
}

std::string text_of(const blocksizes& blocks) { return blocksizes_text("x", blocks); }

template <class T>
constexpr gemm_kernel<T> outside_kernel{
    .name = "mine", .mr = 5, .nr = 3, .run = [](const tile_args<T>&, const auxinfo_t&) {}};

TEST(Registry, KnownCpusGetTheirRowsAndNewOnesTheirBestInstructions) {
    using enum cpu_vendor;
    const std::pair<cpu_identity, const char*> cases[] = {
        {{intel, 6, 0x3f, x86_avx2}, "haswell"},
        {{intel, 6, 0x55, x86_avx2 | avx512}, "skylakex"},
        {{intel, 6, 0x8f, x86_all}, "skylakex"},
        {{intel, 6, 0x97, x86_avx2}, "avx2"},
        {{intel, 6, 0x1a, none}, "portable"},
        {{intel, 6, 0x3f, avx2}, "portable"},
        {{intel, 19, 1, x86_all}, "avx512"},
        {{amd, 0x17, 0x01, x86_avx2}, "avx2"},
        {{amd, 0x17, 0x31, x86_avx2}, "zen2"},
        {{amd, 0x19, 0x01, x86_avx2}, "zen2"},
        {{amd, 0x19, 0x11, x86_all}, "zen4"},
        {{amd, 0x19, 0x11, x86_avx2}, "zen2"},  // a hypervisor hides AVX-512
        {{amd, 0x1a, 0x02, x86_all}, "zen4"},
        {{amd, 0x20, 0x00, x86_all}, "avx512"},
        {{other, 7, 0, x86_avx2}, "avx2"},
        {{arm, 0, 0xd0c, neon | neon_dot}, "neoverse_n"},
        {{arm, 0, 0xd4f, neon | neon_dot}, "neoverse_v"},
        {{other, 0, 0xd4f, neon}, "neon"},
        {{}, "portable"},
    };
    for (const auto& [cpu, row] : cases)
        EXPECT_STREQ(row_for(cpu).name, row) << cpu.family << " " << cpu.model;
}

TEST(Registry, EveryRowKeepsTheInvariantsOnAnyCaches) {
    for (const config_row& row : config_rows()) {
        for (const cache_sizes caches : {cache_sizes{}, {1, 1, 1}, {64 * kib, 1 << 30, index_t{1} << 40}}) {
            expect_invariants(make_config(row, everything, caches));
        }
    }
}

TEST(Registry, RowsUseTheirOwnInstructionSetAndNoFeatureThatTheCpuLacks) {
    for (const config_row& row : config_rows()) {
        if (!is_built(row)) continue;
        for (const choice& each : choices_of(make_config(row, row.needs, {}))) {
            EXPECT_TRUE(includes(row.needs, each.needs)) << row.name << " " << each.kernel;
            if (each.label == "i8" && includes(row.needs, neon)) continue;  // its kernel needs neon_dot
            const cpu_features widest = includes(row.needs, avx512) ? avx512 : row.needs & (avx2 | neon);
            EXPECT_TRUE(includes(each.needs, widest)) << row.name << " " << each.kernel;
        }
    }
}

TEST(Registry, EveryKernelThatARowNamesExists) {
    for (const config_row& row : config_rows()) {
        if (!is_built(row)) continue;
        const auto chosen = choices_of(make_config(row, everything, {}));
        const std::array entries{row.s, row.d, row.c, row.z, row.bf16, row.i8};
        for (std::size_t type = 0; type < entries.size(); ++type) {
            if (entries[type].kernel == nullptr) continue;
            EXPECT_EQ(chosen[type].kernel, entries[type].kernel);
        }
    }
}

TEST(Registry, OnlyZen4UsesTheBfloat16Instruction) {
    if (!is_built(row_named("zen4"))) GTEST_SKIP() << "this build has no x86 kernels";
    for (const config_row& row : config_rows()) {
        const auto tuned = make_config(row, everything, {}).get<bfloat16>();
        EXPECT_EQ(includes(tuned.kernel->needs, avx512_bf16), &row == &row_named("zen4")) << row.name;
        EXPECT_FALSE(includes(tuned.companion->needs, avx512_bf16));
    }
}

TEST(Registry, ARowsBlocksizesAndTheMachinesCachesComeFirst) {
    const config_row row{.name = "new", .caches = {48 * kib, 2048 * kib, 9000 * kib}, .d = {.kc = 77}};
    const config tuning = make_config(row, none, {32 * kib, 512 * kib, 8000 * kib});
    EXPECT_EQ(tuning.get<double>().blocks.kc, 77);
    EXPECT_EQ(tuning.caches.l2, 512 * kib);
    EXPECT_EQ(make_config(row, none, {}).caches.l2, 2048 * kib);
}

TEST(Registry, NamesAreFoundInAnyCaseOrReported) {
    EXPECT_STREQ(config_named(" Portable ").name, "portable");
    EXPECT_STREQ(config_named("AUTO").name, automatic_config().name);
    expect_error([] { config_named("pentium"); }, cause::unknown_name, "\"pentium\"");
    const bool on_arm = is_runnable(neon);
    expect_error([&] { config_named(on_arm ? "haswell" : "neoverse_n"); }, cause::missing_feature,
                 on_arm ? "needs avx2 fma" : "needs neon");
}

TEST(CacheModel, BlocksFitTheirCachesAndKcIgnoresThem) {
    const tile_shape tile{12, 4, {8}, {8}};
    const blocksizes small = complete_blocksizes({}, tile, {32 * kib, 256 * kib, 2048 * kib});
    const blocksizes large = complete_blocksizes({}, tile, {128 * kib, 2048 * kib, 32768 * kib});
    EXPECT_EQ(small.kc, large.kc);
    EXPECT_LT(small.mc, large.mc);
    EXPECT_LT(small.nc, large.nc);
    EXPECT_LT(small.mc * small.kc * 8, 256 * kib);
    EXPECT_LT(small.nc * small.kc * 8, 2048 * kib);
}

TEST(PortableBits, KcIsFixedAndKernelsAreFusedWhateverTheOverrides) {
    const char* overrides = "s:kc=7 d:kc=999 c:kc=1 z:kc=300 bf16:kc=64";
    for (const config_row& row : config_rows()) {
        const config base = make_config(row, everything, {});
        for (const config& tuning : {with_portable_bits(with_blocksizes(base, overrides)),
                                     with_blocksizes(with_portable_bits(base), overrides),
                                     with_kernel(with_portable_bits(base), outside_kernel<double>)}) {
            expect_invariants(tuning);
            EXPECT_TRUE(tuning.portable_bits);
            for (const choice& each : choices_of(tuning)) {
                if (each.label == "i8") continue;
                EXPECT_EQ(each.blocks.kc, 256) << each.kernel;
                EXPECT_TRUE(each.fused && !includes(each.needs, avx512_bf16)) << each.kernel;
            }
        }
    }
}

TEST(OutsideKernel, GetsDefaultBlocksizesAndACompanion) {
    const config base = automatic_config();
    const config tuning = with_kernel(base, outside_kernel<double>);
    expect_invariants(tuning);
    EXPECT_EQ(tuning.get<double>().kernel, &outside_kernel<double>);
    EXPECT_EQ(tuning.get<double>().companion, base.get<double>().companion);
    EXPECT_EQ(tuning.get<float>().kernel, base.get<float>().kernel);

    gemm_kernel<cdouble> largest = outside_kernel<cdouble>;
    largest.mr = largest.nr = max_tile_extent;
    largest.blocks = {130, 5000, 64};
    EXPECT_EQ(text_of(with_kernel(base, largest).get<cdouble>().blocks), "x:mc=128,kc=256,nc=64");
}

TEST(OutsideKernel, EachFaultInTheDescriptorIsNamed) {
    const auto expect = [](auto spoil, cause why, const char* words) {
        gemm_kernel<float> kernel = outside_kernel<float>;
        spoil(kernel);
        expect_error([&] { with_kernel(automatic_config(), kernel); }, why, words);
    };
    expect([](auto& k) { k.contract = 99; }, cause::wrong_contract, "contract version 99");
    expect([](auto& k) { k.name = nullptr; }, cause::invalid_value, "no name");
    expect([](auto& k) { k.run = nullptr; }, cause::invalid_value, "mine has a null run");
    expect([](auto& k) { k.mr = 0; }, cause::invalid_value, "mr = 0");
    expect([](auto& k) { k.nr = 65; }, cause::invalid_value, "nr = 65");
    expect([](auto& k) { k.blocks.kc = -1; }, cause::invalid_value, "negative");
    expect([](auto& k) { k.needs = avx2 | neon; }, cause::missing_feature, "which this CPU lacks");
    expect([](auto& k) { k.needs = cpu_features{1U << 30U}; }, cause::missing_feature, "needs unknown");
}

TEST(Blocksizes, AreRoundedToTheTileAndOthersAreKept) {
    const config base =
        with_blocksizes<double>(with_kernel(automatic_config(), outside_kernel<double>), {24, 9, 2});
    EXPECT_EQ(text_of(base.get<double>().blocks), "x:mc=20,kc=9,nc=3");
    EXPECT_EQ(text_of(with_blocksizes<double>(base, {.kc = 11}).get<double>().blocks), "x:mc=20,kc=11,nc=3");
    for (const index_t size : {index_t{1}, index_t{3}, INT64_MAX}) {
        const blocksizes all{size, size, size};
        expect_invariants(
            with_blocksizes<int8>(with_blocksizes<bfloat16>(with_blocksizes<cdouble>(base, all), all), all));
    }
}

TEST(Blocksizes, AreReadAsPeopleTypeThem) {
    const config base = with_kernel(automatic_config(), outside_kernel<double>);
    for (const char* text : {"d:mc=20,kc=9,nc=30 s:kc=17", " S : KC = 17; D:nc=30, Kc=9\tmc=+20, ",
                             "d:mc=20,s:kc=17,d:kc=9,nc=30"}) {
        const config tuning = with_blocksizes(base, text);
        EXPECT_EQ(blocksizes_text("d", tuning.get<double>().blocks), "d:mc=20,kc=9,nc=30") << text;
        EXPECT_EQ(tuning.get<float>().blocks.kc, 17) << text;
        EXPECT_EQ(tuning.get<float>().blocks.mc, base.get<float>().blocks.mc);
    }
    const std::pair<const char*, const char*> faults[] = {
        {"q:mc=1", "\"q\""},    {"mc=96", "a type"},         {"d", "\":\""},
        {"d:", "mc, kc or nc"}, {"d:mr=4", "\"mr\""},        {"d:mc", "\"=\""},
        {"d:mc=", "nothing"},   {"d:mc=0", "positive"},      {"d:kc=-4", "\"-4\""},
        {"d:kc=1x", "\"1x\""},  {"d:kc=1=2", "mc, kc or nc"}};
    for (const auto& fault : faults) {
        expect_error([&] { with_blocksizes(base, fault.first); }, cause::invalid_value, fault.second);
    }
}

}  // namespace
}  // namespace pentad::detail
