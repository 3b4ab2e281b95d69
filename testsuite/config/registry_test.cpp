#include "config/registry.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "config/cache_model.hpp"
#include "config/config_text.hpp"
#include "frame/plan/plan.hpp"
#include "kernels/catalog.hpp"

namespace pentad::detail {
namespace {

using enum cpu_features;
using cause = config_error::cause;

constexpr index_t kib = 1024;
constexpr cpu_features x86_avx2 = avx2 | fma;
constexpr cpu_features x86_all = x86_avx2 | avx_vnni | avx512 | avx512_vnni | avx512_bf16 | amx;
constexpr cpu_features arm_all = neon | neon_dot | neon_i8mm | neon_bf16;
constexpr cpu_features everything = x86_all | arm_all;

/// Every method in a config.
std::vector<tuned_method> choices_of(const config& tuning) {
    std::vector<tuned_method> all;
    for (const method_list& list : tuning.kinds) all.insert(all.end(), list.all().begin(), list.all().end());
    return all;
}

void expect_invariants(const config& tuning) {
    EXPECT_GT(std::min({tuning.caches.l1, tuning.caches.l2, tuning.caches.l3}), 0);
    for (const input_type& input : input_types)
        EXPECT_TRUE(tuning.kinds[input.type.id].takes(input.type, input.type));
    for (const tuned_method& each : choices_of(tuning)) {
        const method& by = *each.by;
        SCOPED_TRACE(std::string(tuning.name) + " " + by.name);
        const auto [mc, kc, nc] = each.blocks;
        const auto panel = [&](index_t width, const panel_format& format) {
            return (width * (each.blocks.kc * format.element_bytes + format.trailer_bytes) + 63) / 64 * 64;
        };
        EXPECT_GT(std::min({mc, kc, nc}), 0);
        EXPECT_EQ(mc % by.mr + nc % by.nr + kc % by.a.format.group + kc % by.b.format.group, 0);
        EXPECT_LE(panel(by.mr, by.a.format) + panel(by.nr, by.b.format), max_micropanel_bytes);
        const sum_kernels* sums = tuning.sums[by.sum.id];
        EXPECT_TRUE(sums != nullptr && sums->copy != nullptr && sums->finish != nullptr);
    }
}

/// A CPU of the row's architecture that has every feature.
config on_the_best_cpu(const config_row& row, const cache_sizes& caches = {}) {
    return make_config(row,
                       includes(row.needs, neon) ? arm_all
                       : row.needs == none       ? everything
                                                 : x86_all,
                       caches);
}

const config_row& row_named(std::string_view name) {
    return *std::ranges::find(config_rows(), name,
                              [](const config_row& row) { return std::string_view(row.name); });
}

/// Whether this build has the row's kernels, runnable or not.
bool is_built(const config_row& row) {
    return std::ranges::any_of(catalog(), [&](const auto* kernel) {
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

constexpr typed_method<double> outside_method = adapted(outside_kernel<double>);

TEST(Registry, KnownCpusGetTheirRowsAndNewOnesTheirBestInstructions) {
    using enum cpu_vendor;
    const std::pair<cpu_identity, const char*> cases[] = {
        {{intel, 6, 0x3f, x86_avx2}, "haswell"},
        {{intel, 6, 0x55, x86_avx2 | avx512}, "skylakex"},
        {{intel, 6, 0x6a, x86_avx2 | avx512 | avx512_vnni}, "skylakex"},
        {{intel, 6, 0x8f, x86_all}, "sapphirerapids"},
        {{intel, 6, 0xcf, without(x86_all, amx)}, "sapphirerapids"},
        {{intel, 6, 0x97, x86_avx2 | avx_vnni}, "alderlake"},
        {{intel, 6, 0xaf, x86_avx2 | avx_vnni}, "avx2"},
        {{intel, 6, 0x1a, none}, "portable"},
        {{intel, 6, 0x3f, avx2}, "portable"},
        {{intel, 19, 1, x86_all}, "sapphirerapids"},
        {{amd, 0x17, 0x01, x86_avx2}, "avx2"},
        {{amd, 0x17, 0x31, x86_avx2}, "zen2"},
        {{amd, 0x19, 0x01, x86_avx2}, "zen2"},
        {{amd, 0x19, 0x11, x86_all}, "zen4"},
        {{amd, 0x19, 0x11, x86_avx2}, "zen2"},  // a hypervisor hides AVX-512
        {{amd, 0x1a, 0x02, x86_all}, "zen5"},
        {{amd, 0x20, 0x00, x86_all}, "avx512"},
        {{other, 7, 0, x86_avx2}, "avx2"},
        {{arm, 0, 0xd0c, neon | neon_dot}, "neoverse_n"},
        {{arm, 0, 0xd40, arm_all}, "neoverse_v"},
        {{arm, 0, 0xd4f, arm_all}, "neoverse_v2"},
        {{other, 0, 0xd4f, neon}, "neon"},
        {{}, "portable"},
    };
    for (const auto& [cpu, row] : cases)
        EXPECT_STREQ(row_for(cpu).name, row) << cpu.family << " " << cpu.model;
}

TEST(Registry, EveryRowKeepsTheInvariantsOnAnyCaches) {
    for (const config_row& row : config_rows()) {
        for (const cache_sizes caches : {cache_sizes{}, {1, 1, 1}, {64 * kib, 1 << 30, index_t{1} << 40}}) {
            expect_invariants(on_the_best_cpu(row, caches));
        }
    }
}

TEST(Registry, RowsUseTheirOwnInstructionSetAndNoFeatureThatTheCpuLacks) {
    for (const config_row& row : config_rows()) {
        if (!is_built(row)) continue;
        const config tuning = make_config(row, row.needs, {});
        for (const method_list& list : tuning.kinds) {
            for (const tuned_method& each : list.all()) {
                EXPECT_TRUE(includes(row.needs, each.by->needs)) << row.name << " " << each.by->name;
                const bool is_narrow = list.second_is_narrow && &each == &list.entries[1];
                const cpu_features widest =
                    includes(row.needs, avx512) && !is_narrow ? avx512 : row.needs & (avx2 | neon);
                EXPECT_TRUE(includes(each.by->needs, widest)) << row.name << " " << each.by->name;
            }
        }
    }
}

TEST(Registry, NarrowVectorsTakeWhatIsBoundByLoadsOrStores) {
    if (!is_built(row_named("skylakex"))) GTEST_SKIP() << "this build has no x86 kernels";
    const config tuning = on_the_best_cpu(row_named("skylakex"));
    const auto method_for = [&](index_t m, index_t n, index_t k) {
        const problem p =
            problem_of<double>({m, n, k, {nullptr, 1, m}, {nullptr, 1, k}, {nullptr, 1, m}, 1, 0});
        return make_plan(p, {&tuning}).by->name;
    };
    EXPECT_STREQ(method_for(301, 301, 2), "avx2_dgemm");
    EXPECT_STREQ(method_for(301, 2, 301), "avx2_dgemm");
    EXPECT_STREQ(method_for(8, 100, 8), "avx2_dgemm");
    EXPECT_STREQ(method_for(320, 301, 2), "avx512_dgemm");
    EXPECT_STREQ(method_for(320, 2, 301), "avx512_dgemm");
    EXPECT_STREQ(method_for(301, 301, 301), "avx512_dgemm");
    EXPECT_STREQ(tuning.vectors->name, "avx2_vectors");
}

TEST(Registry, EveryKernelThatARowNamesExists) {
    for (const config_row& row : config_rows()) {
        if (!is_built(row)) continue;
        const config chosen = on_the_best_cpu(row);
        const std::array entries{row.s, row.d, row.c, row.z, row.bf16, row.i8, row.f16};
        for (std::size_t type = 0; type < entries.size(); ++type) {
            if (entries[type].kernel == nullptr) continue;
            EXPECT_STREQ(chosen.kinds[type].first().by->name, entries[type].kernel);
        }
    }
}

TEST(Registry, EachRowHasItsMethodsForNarrowTypes) {
    const std::pair<const char*, const char*> cases[] = {
        {"zen5", "avx512_bf16_bf16gemm avx512_bf16gemm avx512_vnni_i8gemm avx512_vnni_weights"},
        {"zen4", "avx512_bf16_bf16gemm avx512_bf16gemm avx512_vnni_i8gemm avx512_vnni_weights"},
        {"amx", "amx_bf16gemm avx512_bf16gemm amx_i8gemm avx512_vnni_i8gemm amx_weights"},
        {"sapphirerapids", "avx512_bf16gemm avx512_vnni_i8gemm avx512_vnni_weights"},
        {"avx512", "avx512_bf16gemm avx512_vnni_i8gemm avx512_vnni_weights"},
        {"alderlake", "avx2_bf16gemm avx_vnni_i8gemm avx_vnni_weights"},
        {"neoverse_v2", "neon_bf16_bf16gemm neon_bf16gemm neon_i8mm_i8gemm neon_dot_i8gemm neon_dot_weights"},
        {"neon", "neon_bf16gemm neon_i8mm_i8gemm neon_dot_i8gemm neon_dot_weights"},
        {"portable", "portable_bf16gemm portable_i8gemm portable_weights"}};
    for (const auto& [name, methods] : cases) {
        if (!is_built(row_named(name))) continue;
        const config tuning = on_the_best_cpu(row_named(name));
        std::string found;
        for (const element_type type : {type_of<bfloat16>, type_of<int8>})
            for (const tuned_method& each : tuning.kinds[type.id].all())
                found.append(each.by->name).append(" ");
        EXPECT_EQ(found + tuning.weights->name, methods) << name;
    }
}

TEST(Registry, AmxIsOffUnlessItsRowIsNamedAndNeverGivesPortableBits) {
    for (const config_row& row : config_rows()) {
        const config tuning = on_the_best_cpu(row);
        for (const tuned_method& each : choices_of(tuning))
            EXPECT_TRUE(&row == &row_named("amx") || !includes(each.by->needs, amx)) << row.name;
        EXPECT_FALSE(includes(with_portable_bits(tuning).first<bfloat16>().by->needs, amx)) << row.name;
    }
}

TEST(Registry, AmxTakesWhatRepaysItsEntryAndItsPadding) {
    if (!is_built(row_named("amx"))) GTEST_SKIP() << "this build has no x86 kernels";
    const config tuning = on_the_best_cpu(row_named("amx"));
    const auto way = [&]<class T>(T, bool by_rows, index_t m, index_t n, index_t k) {
        const plan how = make_plan(problem_of<T>({m,
                                                  n,
                                                  k,
                                                  {nullptr, by_rows ? k : 1, by_rows ? 1 : m},
                                                  {nullptr, 1, k},
                                                  {nullptr, 1, m},
                                                  1,
                                                  0}),
                                   {&tuning});
        return std::string(how.by->name) + " " + name_of(how.route);
    };
    EXPECT_EQ(way(int8{}, false, 2048, 2048, 2048), "amx_i8gemm packed");
    EXPECT_EQ(way(int8{}, true, 4096, 8, 4096), "amx_i8gemm thin");
    EXPECT_EQ(way(int8{}, true, 4096, 1, 4096), "avx512_vnni_i8gemm thin");
    EXPECT_EQ(way(int8{}, false, 4096, 4, 4096), "avx512_vnni_i8gemm thin");
    EXPECT_EQ(way(int8{}, true, 16, 16, 16), "avx512_vnni_i8gemm tiny");
    EXPECT_EQ(way(bfloat16{}, true, 128, 128, 64), "amx_bf16gemm packed");
    EXPECT_EQ(way(bfloat16{}, true, 5632, 32, 2048), "amx_bf16gemm thin");
    EXPECT_EQ(way(bfloat16{}, false, 4096, 4, 4096), "avx512_bf16gemm stream");
    EXPECT_EQ(way(bfloat16{}, false, 16, 16, 16), "avx512_bf16gemm tiny");
}

TEST(Registry, ThinBfloat16ProductsAreNotPackedForTheInstruction) {
    if (!is_built(row_named("zen4"))) GTEST_SKIP() << "this build has no x86 kernels";
    const config tuning = on_the_best_cpu(row_named("zen4"));
    for (const index_t wide : {17, 100, 1 << 20})
        for (const index_t k : {2, 500, 1 << 20})
            for (const index_t thin : {1, 15, 16, 17, 64}) {
                const auto [m, n] = k == 2 ? std::pair{wide, thin} : std::pair{thin, wide};
                const problem p =
                    problem_of<bfloat16>({m, n, k, {nullptr, 1, m}, {nullptr, 1, k}, {nullptr, 1, m}, 1, 0});
                EXPECT_STREQ(make_plan(p, {&tuning}).by->name,
                             thin <= 16 ? "avx512_bf16gemm" : "avx512_bf16_bf16gemm");
            }
}

TEST(Registry, ARowUsesEveryFeatureThatItDoesNotAvoid) {
    if (!is_built(row_named("zen4"))) GTEST_SKIP() << "this build has no x86 kernels";
    const auto int8_method = [](cpu_features avoids) {
        return make_config({.needs = x86_avx2, .avoids = avoids}, x86_all, {}).first<int8>().by->name;
    };
    EXPECT_STREQ(int8_method(none), "avx512_vnni_i8gemm");
    EXPECT_STREQ(int8_method(avx512_vnni), "avx512_i8gemm");
    EXPECT_STREQ(int8_method(avx512), "avx_vnni_i8gemm");
    EXPECT_STREQ(int8_method(avx512 | avx_vnni), "avx2_i8gemm");
    EXPECT_STREQ(make_config(row_named("zen2"), x86_all, {}).first<float>().by->name, "avx2_sgemm");
    for (const tuned_method& each : choices_of(make_config(row_named("portable"), everything, {})))
        EXPECT_EQ(each.by->needs, none);
}

TEST(Registry, ARowMayNameItsFirstMethod) {
    const config tuning = make_config({.d = {.kernel = "portable_dgemm_fused"}}, everything, {});
    expect_invariants(tuning);
    EXPECT_STREQ(tuning.first<double>().by->name, "portable_dgemm_fused");
    EXPECT_EQ(tuning.kinds[type_of<double>.id].size, 1U);
}

TEST(Thresholds, ARowOrATextChangesThePlan) {
    const problem p =
        problem_of<float>({200, 200, 200, {nullptr, 1, 200}, {nullptr, 1, 200}, {nullptr, 1, 200}, 1, 0});
    const auto route = [&](const config& tuning) { return make_plan(p, {&tuning}).route; };
    const cache_sizes caches = {32 * kib, 1024 * kib, 32768 * kib};
    const config usual = make_config({}, none, caches);
    EXPECT_EQ(route(usual), path::direct);
    EXPECT_EQ(route(make_config({.planner = {.direct_max_panels = 1, .direct_max_cols = 100}}, none, caches)),
              path::packed);
    EXPECT_EQ(route(with_thresholds(usual, "direct_max_panels=1,direct_max_cols=100")), path::packed);
}

TEST(Thresholds, AreReadAsPeopleTypeThem) {
    const config base = make_config({}, none, {});
    EXPECT_EQ(thresholds_text(base.planner), "");
    for (const char* text :
         {"slender=3,short_k=0", " SHORT_K = 0; Slender=+3, ", "short_k=9\nslender=3 short_k=0\r\n"})
        EXPECT_EQ(thresholds_text(with_thresholds(base, text).planner), "slender=3,short_k=0") << text;
    const std::pair<const char*, const char*> faults[] = {{"slim=3", "\"slim\""},
                                                          {"slender", "\"=\""},
                                                          {"slender=", "nothing"},
                                                          {"slender=0", "slender from 1 to"},
                                                          {"short_k=-1", "\"-1\""},
                                                          {"short_k=1.5", "\"1.5\""},
                                                          {"tiny_extent=65", "from 0 to 64"},
                                                          {"wake_cycles=99999999999", "wake_cycles from"},
                                                          {"wake_cycles=100,000", "\"000\""}};
    for (const auto& fault : faults)
        expect_error([&] { with_thresholds(base, fault.first); }, cause::invalid_value, fault.second);
}

TEST(Thresholds, EachHasItsOwnNameAndEveryRowIsInRange) {
    for (const named_threshold& each : named_thresholds()) {
        // A default value is left out of the text.
        const index_t unusual = thresholds{}.*each.value == each.least ? each.most : each.least;
        const std::string text = std::string(each.name) + "=" + std::to_string(unusual);
        EXPECT_EQ(thresholds_text(with_thresholds({}, text).planner), text);
        for (const config_row& row : config_rows())
            EXPECT_TRUE(each.least <= row.planner.*each.value && row.planner.*each.value <= each.most)
                << row.name << " " << each.name;
    }
}

TEST(Registry, ARowsBlocksizesAndTheMachinesCachesComeFirst) {
    const config_row row{.name = "new", .caches = {48 * kib, 2048 * kib, 9000 * kib}, .d = {.kc = 77}};
    const config tuning = make_config(row, none, {32 * kib, 512 * kib, 8000 * kib});
    EXPECT_EQ(tuning.first<double>().blocks.kc, 77);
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
    const method tile{.mr = 12, .nr = 4, .a = {{8}}, .b = {{8}}};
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
        const config base = on_the_best_cpu(row);
        for (const config& tuning : {with_portable_bits(with_blocksizes(base, overrides)),
                                     with_blocksizes(with_portable_bits(base), overrides),
                                     with_method(with_portable_bits(base), outside_method)}) {
            expect_invariants(tuning);
            EXPECT_TRUE(tuning.portable_bits);
            for (const tuned_method& each : choices_of(tuning)) {
                if (each.by->sum.is_integer) continue;
                EXPECT_EQ(each.blocks.kc, 256) << each.by->name;
                EXPECT_TRUE(each.by->order == sum_order::fused_chain &&
                            !includes(each.by->needs, avx512_bf16))
                    << each.by->name;
            }
        }
    }
}

TEST(OutsideKernel, GetsDefaultBlocksizesAndKeepsTheSumKernels) {
    const config base = automatic_config();
    const config tuning = with_method(base, outside_method);
    expect_invariants(tuning);
    EXPECT_EQ(tuning.first<double>().by->descriptor, &outside_kernel<double>);
    EXPECT_EQ(tuning.kinds[type_of<double>.id].size, 1U);
    EXPECT_EQ(tuning.sums, base.sums);
    EXPECT_EQ(tuning.first<float>().by, base.first<float>().by);

    gemm_kernel<cdouble> largest = outside_kernel<cdouble>;
    largest.mr = largest.nr = max_tile_extent;
    largest.blocks = {130, 5000, 64};
    EXPECT_EQ(text_of(with_method(base, checked_method(largest)).first<cdouble>().blocks),
              "x:mc=128,kc=256,nc=64");
}

TEST(OutsideKernel, EachFaultInTheDescriptorIsNamed) {
    const auto expect = [](auto spoil, cause why, const char* words) {
        gemm_kernel<float> kernel = outside_kernel<float>;
        spoil(kernel);
        expect_error([&] { with_method(automatic_config(), checked_method(kernel)); }, why, words);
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
        with_blocksizes(with_method(automatic_config(), outside_method), type_of<double>, {24, 9, 2});
    EXPECT_EQ(text_of(base.first<double>().blocks), "x:mc=20,kc=9,nc=3");
    EXPECT_EQ(text_of(with_blocksizes(base, type_of<double>, {.kc = 11}).first<double>().blocks),
              "x:mc=20,kc=11,nc=3");
    for (const index_t size : {index_t{1}, index_t{3}, INT64_MAX}) {
        const blocksizes all{size, size, size};
        for (const input_type& input : input_types) expect_invariants(with_blocksizes(base, input.type, all));
    }
}

TEST(Blocksizes, AreReadAsPeopleTypeThem) {
    const config base = with_method(automatic_config(), outside_method);
    for (const char* text : {"d:mc=20,kc=9,nc=30 s:kc=17", " S : KC = 17; D:nc=30, Kc=9\tmc=+20, ",
                             "d:mc=20,s:kc=17,d:kc=9,nc=30"}) {
        const config tuning = with_blocksizes(base, text);
        EXPECT_EQ(blocksizes_text("d", tuning.first<double>().blocks), "d:mc=20,kc=9,nc=30") << text;
        EXPECT_EQ(tuning.first<float>().blocks.kc, 17) << text;
        EXPECT_EQ(tuning.first<float>().blocks.mc, base.first<float>().blocks.mc);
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
