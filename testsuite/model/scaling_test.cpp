// The planner's plans scale, as the model plays them. Nothing here is timed.
#include <gtest/gtest.h>

#include <hwloc.h>
#include <unistd.h>

#include <cmath>

#include "bench/input_error.hpp"
#include "bench/model/play.hpp"
#include "config/registry.hpp"

namespace pentad::bench {
namespace {

using namespace detail;

template <class T = float>
problem product_of(index_t m, index_t n, index_t k) {
    return problem_of<T>({m, n, k, {nullptr, 1, m}, {nullptr, 1, k}, {nullptr, 1, m}, 1, 1});
}

/// The same on every host of one architecture.
config config_for(const server& machine) {
    using enum cpu_features;
    const cpu_identity cpu = is_runnable(neon) ? cpu_identity{.features = neon}
                                               : cpu_identity{cpu_vendor::amd, 0x19, 1, avx2 | fma};
    return make_config(row_for(cpu), cpu.features, machine.caches);
}

constexpr std::array kinds = {server_kind::one_l3, server_kind::l3_for_each_8, server_kind::two_sockets};
constexpr std::array<std::array<index_t, 3>, 4> large_shapes = {
    {{8000, 8000, 8000}, {100'000, 256, 256}, {256, 100'000, 256}, {256, 256, 1'000'000}}};

double efficiency_on(const server& machine, const problem& p, const outcome& all) {
    return efficiency(play(p, config_for(machine), machine, {1}), all, machine);
}

TEST(model, large_products_keep_any_server_busy) {
    for (const server_kind kind : kinds)
        for (const int cores : {8, 16, 61, 96, 192})
            for (const auto [m, n, k] : large_shapes) {
                SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << ", " << cores
                                                << " cores, " << m << " x " << n << " x " << k);
                const server machine = server_of(kind, cores);
                const problem p = product_of(m, n, k);
                const config tuning = config_for(machine);
                const outcome all = play(p, tuning, machine);
                EXPECT_GE(10 * all.threads_with_work, 9 * cores);
                EXPECT_GE(efficiency_on(machine, p, all), 0.85);
                const double least = best_grid_bytes(p, machine.l3s, tuning.first<float>().blocks.nc);
                EXPECT_TRUE(m != 8000 || all.moved.operands <= 1.2 * least) << all.moved.operands / least;
            }
}

TEST(model, more_threads_never_slow_a_small_product) {
    for (const server_kind kind : kinds) {
        const server machine = server_of(kind, 192);
        const config tuning = config_for(machine);
        for (const auto [m, n, k] : {std::array<index_t, 3>{8, 8, 8},
                                     {40, 40, 40},
                                     {64, 64, 64},
                                     {100, 100, 100},
                                     {200, 200, 200},
                                     {1000, 8, 100},
                                     {16, 16, 5000},
                                     {300, 300, 4}}) {
            double before = INFINITY;
            for (int threads = 1; threads <= 192; threads += threads < 40 ? 1 : 19) {
                const outcome each = play(product_of(m, n, k), tuning, machine, {threads});
                EXPECT_LE(each.cycles, before) << m << " x " << n << " x " << k << " on " << threads
                                               << ", kind " << static_cast<int>(kind);
                EXPECT_LE(each.how.threads, 32);
                before = each.cycles;
            }
        }
    }
}

TEST(model, slow_cores_take_less_of_the_work) {
    server machine = server_of(server_kind::l3_for_each_8, 96);
    for (core& each : std::span(machine.cores).last(12)) each.speed = 0.5;
    for (const auto [m, n, k] : large_shapes) {
        const problem p = product_of(m, n, k);
        // Equal shares would give 0.53.
        EXPECT_GE(efficiency_on(machine, p, play(p, config_for(machine), machine)), 0.75) << m << " x " << n;
    }
}

TEST(model, counts_what_the_five_loops_pack_and_multiply) {
    const server machine = server_of(server_kind::one_l3, 8);
    const config tuning = with_blocksizes(config_for(machine), type_of<double>, {.nc = 480});
    const outcome alone = play(product_of<double>(1200, 960, 700), tuning, machine, {1, true});
    EXPECT_EQ(alone.packed_bytes, 8 * 700 * (2 * 1200 + 960));
    EXPECT_EQ(alone.moved.operands, 8 * 700 * (1200 + 960));
    EXPECT_EQ(alone.macs_by_thread, std::vector<double>{1200.0 * 960 * 700});
    EXPECT_EQ(alone.waits, 0);
}

TEST(model, sees_a_slow_memory_and_sleeping_workers) {
    server machine = server_of(server_kind::two_sockets, 96);
    const problem p = product_of(100'000, 256, 256);
    const double usual = play(p, config_for(machine), machine).cycles;
    EXPECT_GT(play(p, config_for(machine), machine, {0, true}).cycles, 1.05 * usual);
    machine.costs.memory_bytes_for_each_core /= 10;
    EXPECT_GT(play(p, config_for(machine), machine).cycles, 2 * usual);
}

TEST(model, reads_hwlocs_notation_and_divides_an_l3_among_its_nodes) {
    const server machine = server_from("pack:2 l3:1(size=64MiB) group:2 [numa] core:3 pu:2");
    EXPECT_EQ(std::tuple(machine.cores.size(), machine.l3s, machine.nodes), std::tuple(12U, 4, 4));
    EXPECT_THROW(server_from("many cores"), input_error);
    EXPECT_THROW(server_from("missing.xml"), input_error);
    EXPECT_THROW(server_from("core:4 pu:1", 5), input_error);
}

TEST(model, reads_the_xml_that_hwloc_writes) {
    const std::string file = testing::TempDir() + "pentad_" + std::to_string(getpid()) + ".xml";
    hwloc_topology_t made_up = nullptr;
    ASSERT_EQ(hwloc_topology_init(&made_up) +
                  hwloc_topology_set_synthetic(made_up, "pack:2 numa:1 l3:3(size=32MiB) core:4 pu:2") +
                  hwloc_topology_load(made_up) + hwloc_topology_export_xml(made_up, file.c_str(), 0),
              0);
    hwloc_topology_destroy(made_up);
    const server machine = server_from(file);
    unlink(file.c_str());
    EXPECT_EQ(std::tuple(machine.cores.size(), machine.l3s, machine.nodes, machine.caches.l3),
              std::tuple(24U, 6, 2, 32 << 20));
}

}  // namespace
}  // namespace pentad::bench
