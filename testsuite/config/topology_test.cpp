#include "config/topology.hpp"

#include <gtest/gtest.h>

#include "config/cpu.hpp"
#include "testsuite/machines/machines.hpp"

namespace pentad::detail {
namespace {

using enum cpu_features;

TEST(Cpu, FeaturesAgreeWithTheCompilersDetection) {
#if defined(__x86_64__)
    EXPECT_EQ(is_runnable(avx2), __builtin_cpu_supports("avx2") != 0);
    EXPECT_EQ(is_runnable(fma), __builtin_cpu_supports("fma") != 0);
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512vl");
    EXPECT_EQ(is_runnable(avx512), has_avx512);
    EXPECT_EQ(is_runnable(avx512_vnni), has_avx512 && __builtin_cpu_supports("avx512vnni"));
    EXPECT_EQ(is_runnable(avx512_bf16), has_avx512 && __builtin_cpu_supports("avx512bf16"));
    EXPECT_EQ(host_cpu().vendor == cpu_vendor::amd, __builtin_cpu_is("amd") != 0);
    EXPECT_EQ(host_cpu().vendor == cpu_vendor::amd && host_cpu().family == 0x19,
              __builtin_cpu_is("amdfam19h") != 0);
    // The compiler does not know of every extension, but a system grants only tiles that exist.
    EXPECT_TRUE(is_runnable(amx) || !is_granted(amx));
    EXPECT_FALSE(is_runnable(neon));
#elif defined(__aarch64__)
    EXPECT_TRUE(is_runnable(neon));
    EXPECT_FALSE(is_runnable(avx2));
#endif
    EXPECT_TRUE(is_runnable(none));
    EXPECT_NE(cpu_name(), "");
}

TEST(Cpu, FeaturesHaveNames) {
    EXPECT_EQ(feature_names(none), "none");
    EXPECT_EQ(feature_names(fma | avx2 | neon_dot), "avx2 fma neon_dot");
}

TEST(Topology, DescribesTheUsableCpus) {
    const topology& host = host_topology();
    EXPECT_EQ(host.cpus, os::cpus_of_process().count());
    EXPECT_TRUE(1 <= host.l3_groups && host.l3_groups <= host.cores && host.cores <= host.cpus);
    EXPECT_FALSE(host.provisional);

    const test::synthetic_machine* known = test::pretended_machine();
    if (known == nullptr) return;
    EXPECT_EQ(std::tuple(host.cpus, host.machine_cpus), std::tuple(known->cpus(), known->cpus()));
    for (const cache_sizes& caches : {host.caches, host_caches()}) {
        EXPECT_EQ(std::tuple(caches.l1 / 1024, caches.l2 / 1024, caches.l3 / 1024),
                  std::tuple(known->l1_kib, known->l2_kib, known->l3_kib));
    }
#ifdef PENTAD_HAS_HWLOC
    EXPECT_EQ(std::tuple(host.cores, host.l3_groups), std::tuple(known->cores(), known->sockets));
#endif
}

class SyntheticTopology : public testing::Test {
protected:
    static constexpr const char* two_sockets =
        "pack:2 numa:1 l3:8(size=33554432) l2:8(size=524288) l1d:1(size=32768) core:1 pu:2";

    void SetUp() override {
#ifndef PENTAD_HAS_HWLOC
        GTEST_SKIP() << "this build has no hwloc";
#endif
    }
};

TEST_F(SyntheticTopology, CountsCoresCachesAndGroups) {
    const topology machine = synthetic_topology(two_sockets).value();
    EXPECT_EQ(std::tuple(machine.cpus, machine.cores, machine.l3_groups, machine.numa_nodes),
              std::tuple(256, 128, 16, 2));
    EXPECT_EQ(std::tuple(machine.caches.l1, machine.caches.l2, machine.caches.l3),
              std::tuple(32768, 524288, 33554432));
    for (std::size_t cpu = 0; cpu < 256; ++cpu) EXPECT_EQ(machine.l3_group_of_cpu[cpu], cpu / 16);
}

TEST_F(SyntheticTopology, SeesOnlyTheMask) {
    os::cpu_set mask;
    for (const unsigned cpu : {32U, 33U, 34U, 200U}) mask.set(cpu);
    const topology machine = synthetic_topology(two_sockets, mask).value();
    EXPECT_EQ(std::tuple(machine.cpus, machine.cores, machine.l3_groups, machine.machine_cpus),
              std::tuple(4, 3, 2, 256));
    EXPECT_EQ(machine.l3_group_of_cpu[34], 0);
    EXPECT_EQ(machine.l3_group_of_cpu[200], 1);
}

TEST_F(SyntheticTopology, SharesOutAClustersL2AndGroupsBySocketWithoutAnL3) {
    const topology machine = synthetic_topology("pack:2 l2:2(size=2097152) core:4 pu:1").value();
    EXPECT_EQ(std::tuple(machine.caches.l2, machine.caches.l3, machine.l3_groups), std::tuple(524288, 0, 2));
}

TEST_F(SyntheticTopology, RejectsNonsense) { EXPECT_FALSE(synthetic_topology("many:cores").has_value()); }

}  // namespace
}  // namespace pentad::detail
