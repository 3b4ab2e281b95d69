// Workspaces, and how many threads are fair.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <thread>
#include <vector>

#include "config/once.hpp"
#include "frame/runtime/cpu_share.hpp"
#include "frame/runtime/placement.hpp"
#include "frame/runtime/thread_count.hpp"
#include "frame/runtime/workspace.hpp"
#include "os/caches.hpp"
#include "os/control_group.hpp"
#include "testsuite/machines/machines.hpp"
#include "testsuite/runtime/fake_root.hpp"

namespace pentad::detail {
namespace {

using test::fake_root;

constexpr std::size_t mib = std::size_t{1} << 20U;

TEST(Workspace, IsAlignedAndAsLargeAsAsked) {
    for (std::size_t base = 4096; base <= 4 * mib; base += base / 4 / 4096 * 4096 + 4096) {
        for (const std::size_t bytes : {std::size_t{0}, base - 1, base, base + 1}) {
            const workspace first(bytes);
            const workspace second(bytes);
            ASSERT_TRUE(first.data() != nullptr && second.data() != nullptr);
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(first.data()) % 4096, 0);
            EXPECT_GE(static_cast<std::size_t>(std::abs(first.data() - second.data())), bytes);
            if (bytes > 0) first.data()[bytes - 1] = std::byte{1};
        }
    }
}

TEST(Workspace, AThreadGetsBackTheBlocksThatItHad) {
    const auto borrow = [] {
        const workspace small(mib);
        const workspace large(9 * mib);
        return std::pair<std::byte*, std::byte*>(std::minmax(small.data(), large.data()));
    };
    borrow();
    const auto first = borrow();
    const std::size_t mapped = workspace::mapped_bytes();
    EXPECT_EQ(borrow(), first);
    EXPECT_EQ(workspace::mapped_bytes(), mapped);
}

TEST(Workspace, IdleBlocksAreCappedWithoutStarvingARepeatedRequest) {
    const std::size_t bytes = workspace::cap_bytes() / 8;
    {
        std::vector<workspace> held;
        for (int i = 0; i < 16; ++i) held.emplace_back(bytes);
        EXPECT_GT(workspace::mapped_bytes(), workspace::cap_bytes());
    }
    EXPECT_LE(workspace::mapped_bytes(), workspace::cap_bytes());
    *workspace(4 * bytes).data() = std::byte{42};
    EXPECT_EQ(*workspace(4 * bytes).data(), std::byte{42});
}

TEST(Workspace, AnImpossibleSizeGivesNull) { EXPECT_EQ(workspace(SIZE_MAX).data(), nullptr); }

TEST(Workspace, NoTwoThreadsHoldOneBlockOrTheReserve) {
    std::vector<std::jthread> threads;
    for (unsigned id = 1; id <= 6; ++id) {
        threads.emplace_back([id] {
            workspace held;
            for (unsigned round = 0; round < 100; ++round) {
                held = round % 4 == 0 ? workspace::reserve() : workspace((round * id % 7) << 15U);
                std::memset(held.data(), static_cast<int>(id), 64);
                usleep(20);
                EXPECT_EQ(held.data()[63], static_cast<std::byte>(id));
            }
        });
    }
}

TEST(Once, RunsOnceAndEveryoneWaitsForIt) {
    once_flag flag;
    int runs = 0;
    std::vector<std::jthread> threads;
    for (int i = 0; i < 4; ++i) {
        threads.emplace_back([&] {
            flag.call([&] {
                usleep(2000);
                ++runs;
            });
            EXPECT_EQ(runs, 1);
        });
    }
}

TEST(Quota, Version2TakesTheTightestAncestorAndRoundsUp) {
    const fake_root root{
        {"/proc/self/cgroup", "0::/pods/a/b\n"},
        {"/proc/self/mountinfo",
         "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n"},
        {"/cg/pods/a/b/cpu.max", "max 100000\n"}};
    EXPECT_EQ(os::cpu_quota(root.path()), std::nullopt);
    root.write({"/cg/pods/a/cpu.max", "800000 100000\n"});
    root.write({"/cg/pods/cpu.max", "250000 100000\n"});
    EXPECT_EQ(os::cpu_quota(root.path()), 3);
    root.write({"/cg/cpu.max", "1000 100000\n"});
    EXPECT_EQ(os::cpu_quota(root.path()), 1);
}

TEST(Quota, Version1FindsTheCpuControllerInAContainersSubtree) {
    const fake_root root{{"/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/id/job\n0::/\n"},
                         {"/proc/self/mountinfo",
                          "31 22 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
                          "32 22 0:28 /docker/id /cg/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"},
                         {"/cg/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n"},
                         {"/cg/cpu,cpuacct/job/cpu.cfs_period_us", "50000\n"}};
    EXPECT_EQ(os::cpu_quota(root.path()), std::nullopt);
    root.write({"/cg/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n"});
    EXPECT_EQ(os::cpu_quota(root.path()), 4);
}

TEST(Quota, MissingOrMangledFilesMeanNone) {
    const fake_root root{{"/proc/self/cgroup", "nonsense"}};
    EXPECT_EQ(os::cpu_quota(root.path()), std::nullopt);
    root.write({"/proc/self/mountinfo", " - \n - cgroup2\n1 2 3 /x /y - cgroup2 a b"});
    root.write({"/y/cpu.max", "100000 0"});
    EXPECT_EQ(os::cpu_quota(root.path()), std::nullopt);
}

TEST(Quota, IsFoundAfterAnyNumberOfOtherMounts) {
    std::string mounts;
    for (int i = 0; i < 5000; ++i) mounts += "22 1 8:1 / /mnt rw - ext4 /dev/sda1 rw\n";
    const fake_root root{{"/proc/self/cgroup", "0::/a:b\n"},
                         {"/proc/self/mountinfo", mounts + "30 22 0:26 / /cg rw - cgroup2 cgroup2 rw\n"},
                         {"/cg/a:b/cpu.max", "200000 100000\n"}};
    EXPECT_EQ(os::cpu_quota(root.path()), 2);
}

struct listed_cache {
    const char *level, *size, *shared_cpu_list;
};

/// In KiB, as they are read from the files of a CPU with these caches.
std::array<std::int64_t, 3> sizes_from(const char* siblings, std::initializer_list<listed_cache> caches) {
    const std::string cpu = "/sys/devices/system/cpu/cpu12";
    const fake_root root{{cpu + "/topology/thread_siblings_list", siblings}};
    for (int index = 0; const listed_cache& each : caches) {
        const std::string folder = cpu + "/cache/index" + std::to_string(index++);
        for (const auto& [name, text] : {std::pair{"/level", each.level},
                                         {"/size", each.size},
                                         {"/shared_cpu_list", each.shared_cpu_list}}) {
            if (text != nullptr) root.write({folder + name, std::string(text) + "\n"});
        }
    }
    const os::cache_bytes found = os::caches_of(12, root.path().c_str());
    return {found.l1 / 1024, found.l2 / 1024, found.l3 / 1024};
}

TEST(Caches, TheThreadsOfACoreDoNotDivideItsL2) {
    EXPECT_EQ(sizes_from("12,108\n", {{"1", "48K", "12,108"},
                                      {"1", "32K", "12,108"},
                                      {"2", "2048K", "12,108"},
                                      {"3", "266240K", "0-47,96-143"}}),
              (std::array<std::int64_t, 3>{48, 2048, 266240}));
}

TEST(Caches, TheCoresOfAClusterDivideTheirL2) {
    EXPECT_EQ(sizes_from("12\n", {{"1", "32K", "12"}, {"1", "64K", "12"}, {"2", "4096K", "12-14,20"}}),
              (std::array<std::int64_t, 3>{32, 1024, 0}));
}

TEST(Caches, MayHaveAUnifiedL1OrNothingBeyondL1) {
    EXPECT_EQ(sizes_from("12\n", {{"1", "64K", "12"}, {"2", "256K", "12"}, {"3", "1024K", "0-15"}}),
              (std::array<std::int64_t, 3>{64, 256, 1024}));
    EXPECT_EQ(sizes_from("12\n", {{"1", "16K", "12"}, {"1", "32K", "12"}}),
              (std::array<std::int64_t, 3>{16, 0, 0}));
}

TEST(Caches, WhatTheSystemDoesNotTellIsZero) {
    // The firmware of many Arm machines lists the caches without their sizes.
    EXPECT_EQ(sizes_from("", {{"1", nullptr, "12"}, {"2", "large", "9-3,,-"}}),
              (std::array<std::int64_t, 3>{}));
    EXPECT_EQ(sizes_from("", {}), (std::array<std::int64_t, 3>{}));
}

TEST(FairShare, RanksDivideOnlyTheCoresThatTheyShare) {
    const auto share = [](int cpus, std::optional<int> quota, int ranks) {
        return fair_thread_count({.cpus = cpus, .cores = cpus / 2, .machine_cpus = 128}, quota, ranks);
    };
    EXPECT_EQ(share(128, {}, 1), 64);
    EXPECT_EQ(share(8, {}, 1), 4);
    EXPECT_EQ(share(128, 6, 1), 6);
    EXPECT_EQ(share(128, {}, 8), 8);  // unbound
    EXPECT_EQ(share(64, {}, 8), 8);   // bound to a socket
    EXPECT_EQ(share(16, {}, 8), 8);   // bound to cores of its own
    EXPECT_EQ(share(128, 16, 8), 2);
    EXPECT_EQ(share(128, 2, INT32_MAX), 1);
}

TEST(ThreadCount, CanBeSetCappedAndRestored) {
    const int usual = thread_count();
    set_thread_count(3);
    EXPECT_EQ(threads_for_this_call(), 3);
    EXPECT_STREQ(thread_count_source(), "set_num_threads");
    set_thread_count(INT32_MAX);
    EXPECT_EQ(thread_count(), std::min(4 * usable_cpu_count(), largest_team));
    set_thread_count(-1);
    EXPECT_EQ(thread_count(), usual);
}

TEST(ThreadCount, NamesWhatDecidedIt) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, which has read no setting yet
    const auto report = [](std::initializer_list<std::pair<const char*, const char*>> variables) {
        clearenv();
        for (const auto& [name, value] : variables) setenv(name, value, 1);
        test::pretend_to_be("octa");
        std::fprintf(stderr, "%d from %s.", thread_count(), thread_count_source());
        _exit(0);
    };
    const testing::ExitedWithCode well(0);
    EXPECT_EXIT(report({{"MKL_NUM_THREADS", "9"}}), well, "8 from the usable cores");
    EXPECT_EXIT(report({{"MPI_LOCALNRANKS", "2"}}), well, "4 from the MPI ranks");
    EXPECT_EXIT(report({{"OMP_NUM_THREADS", "3"}, {"MKL_NUM_THREADS", "4"}}), well, "3 from OMP_NUM_THREADS");
    EXPECT_EXIT(report({{"OMP_NUM_THREADS", "3"}, {"MKL_NUM_THREADS", "2"}}), well, "2 from MKL_NUM_THREADS");
    EXPECT_EXIT(report({{"PENTAD_NUM_THREADS", "5"}, {"MKL_NUM_THREADS", "2"}}), well,
                "5 from PENTAD_NUM_THREADS");
}

TEST(Placement, ThisThreadIsInAGroup) {
    EXPECT_GE(l3_group_of_this_thread(), 0);
    EXPECT_LT(l3_group_of_this_thread(), l3_groups());
}

}  // namespace
}  // namespace pentad::detail
