// The environment's variables, and the default thread count.
#include <algorithm>

#include "testsuite/machines/machines.hpp"
#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"
#include "testsuite/runtime/fake_root.hpp"

namespace pentad::test {
namespace {

constexpr call small_call{.m = 70, .n = 60, .k = 50};

/// On a machine of eight cores. Nothing but the count may be printed.
int thread_count_with(variables environment, const char* root = nullptr) {
    const std::string printed = stderr_of(environment, [&] {
        pretend_to_be("octa");
        pretend_files_under(root);
        std::fprintf(stderr, "%d", library_thread_count());
    });
    return std::stoi(printed);
}

/// A product whose bits show how k was cut.
std::string fingerprint_with(variables environment) {
    return stderr_of(environment, [] {
        const trial attempt({.m = 40, .n = 40, .k = 1500}, {.adjust = [](values& given) {
                                for (cdouble& element : given.a.values) element *= 0.7;
                            }});
        attempt.run();
        const std::vector<cdouble> c = attempt.result().values;
        const std::string_view bytes(reinterpret_cast<const char*>(c.data()), c.size() * sizeof(cdouble));
        std::fprintf(stderr, "%zx", std::hash<std::string_view>{}(bytes));
    });
}

TEST(Settings, TheThreadCountComesFromPentadThenOpenMp) {
    EXPECT_EQ(thread_count_with({}), 8);
    EXPECT_EQ(thread_count_with({{"PENTAD_NUM_THREADS", " 3 "}, {"OMP_NUM_THREADS", "4"}}), 3);
    EXPECT_EQ(thread_count_with({{"PENTAD_NUM_THREADS", " "}, {"OMP_NUM_THREADS", "3"}}), 3);
    EXPECT_EQ(thread_count_with({{"OMP_NUM_THREADS", " 4, 2"}}), 4);
    EXPECT_EQ(thread_count_with({{"OMP_NUM_THREADS", "many"}}), 8);
}

TEST(Settings, TheVariablesOfOtherLibrariesLowerTheCountButNotPentadsOwn) {
    for (const char* name :
         {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "BLIS_NT",
          "BLIS_IC_NT", "VECLIB_MAXIMUM_THREADS", "OMP_THREAD_LIMIT"}) {
        SCOPED_TRACE(name);
        EXPECT_EQ(thread_count_with({{name, "1"}}), 1);
        EXPECT_EQ(thread_count_with({{name, " 3"}, {"OMP_NUM_THREADS", "5"}}), 3);
        EXPECT_EQ(thread_count_with({{name, "1"}, {"PENTAD_NUM_THREADS", "5"}}), 5);
    }
    for (const char* no_limit : {"20", "0", "-1", "all"})
        EXPECT_EQ(thread_count_with({{"MKL_NUM_THREADS", no_limit}}), 8);
    EXPECT_EQ(thread_count_with({{"MKL_NUM_THREADS", "6"}, {"OPENBLAS_NUM_THREADS", "4"}}), 4);
    EXPECT_EQ(thread_count_with({{"MKL_NUM_THREADS", "6"}, {"OMP_NUM_THREADS", "2"}}), 2);
}

TEST(Settings, TheVariablesOfOneLibraryRankAsTheyDoThere) {
    EXPECT_EQ(thread_count_with({{"OPENBLAS_NUM_THREADS", "4"}, {"GOTO_NUM_THREADS", "1"}}), 4);
    EXPECT_EQ(thread_count_with({{"BLIS_JC_NT", "2"}, {"BLIS_IC_NT", "3"}, {"BLIS_NUM_THREADS", "1"}}), 6);
    const char* domains = "MKL_DOMAIN_NUM_THREADS";
    EXPECT_EQ(thread_count_with({{domains, "MKL_DOMAIN_ALL=1, MKL_DOMAIN_BLAS=3"}, {"MKL_NUM_THREADS", "2"}}),
              3);
    EXPECT_EQ(thread_count_with({{domains, "MKL_DOMAIN_FFT,1 : MKL_DOMAIN_ALL  = 5"}}), 5);
    EXPECT_EQ(thread_count_with({{domains, "MKL_DOMAIN_FFT 1; MKL_DOMAIN_BLAS"}}), 8);
}

TEST(Settings, TheThreadCountIsCappedAtFourForEachCpu) {
    for (const char* name : {"PENTAD_NUM_THREADS", "OMP_NUM_THREADS"}) {
        EXPECT_EQ(thread_count_with({{name, "99999999999999999999999"}}), 32);
    }
}

TEST(Settings, OneThreadStartsNoOther) {
    stderr_of({{"PENTAD_NUM_THREADS", "1"}}, [] {
        expect_right(large_call);
        EXPECT_EQ(process_status("Threads"), 1);
    });
}

TEST(Settings, ValuesMayHaveAnyCaseAndStraySpaces) {
    const std::string usual = fingerprint_with({});
    const std::string portable = fingerprint_with({{"PENTAD_REPRODUCIBLE", "portable"}});
    EXPECT_EQ(fingerprint_with({{"PENTAD_REPRODUCIBLE", " Portable\t"},
                                {"PENTAD_CONFIG", " PORTABLE "},
                                {"PENTAD_BLOCKSIZES", "d:kc=50"}}),
              portable);
    EXPECT_EQ(fingerprint_with(
                  {{"PENTAD_REPRODUCIBLE", "OFF "}, {"PENTAD_CONFIG", "Auto"}, {"PENTAD_VERBOSE", " 0"}}),
              usual);
    const std::string short_chains = fingerprint_with({{"PENTAD_BLOCKSIZES", "d:kc=50"}});
    EXPECT_NE(short_chains, usual);
    EXPECT_NE(short_chains, portable);
    EXPECT_EQ(fingerprint_with({{"PENTAD_BLOCKSIZES", " D: KC = 50 "}}), short_chains);
    EXPECT_TRUE(fingerprint_with({{"PENTAD_VERBOSE", " True "}}).starts_with("dgemm NN 40 40 1500"));
}

TEST(Settings, AnUnusableValueGivesOneWarningAndThenTheDefault) {
#if defined(__aarch64__)
    const char* foreign_config = "haswell";
#else
    const char* foreign_config = "neoverse_v";
#endif
    const std::string usual = fingerprint_with({});
    for (const auto& setting : variables{{"PENTAD_NUM_THREADS", "0"},
                                         {"PENTAD_NUM_THREADS", "-2"},
                                         {"PENTAD_NUM_THREADS", "2\ncores"},
                                         {"PENTAD_CONFIG", "pentium"},
                                         {"PENTAD_CONFIG", foreign_config},
                                         {"PENTAD_REPRODUCIBLE", "very"},
                                         {"PENTAD_ACCURACY", "fast"},
                                         {"PENTAD_BLOCKSIZES", "d:kc=50,mc=big"},
                                         {"PENTAD_VERBOSE", "loud"},
                                         {"PENTAD_PROVIDERS", "no_such_blas"}}) {
        const std::string printed = stderr_of({setting}, [&] {
            pretend_to_be("octa");
            for (int round = 0; round < 3; ++round) expect_right(small_call);
            EXPECT_EQ(library_thread_count(), 8);
        });
        EXPECT_EQ(std::ranges::count(printed, '\n'), 1) << printed;
        EXPECT_NE(printed.find(setting.first), std::string::npos) << printed;
        EXPECT_EQ(fingerprint_with({setting}), printed + usual);
    }
}

TEST(DefaultThreadCount, FollowsTheAffinityMask) {
    stderr_of({}, [] {
        pretend_to_be("octa");
        pin_this_thread({1, 2, 5});
        EXPECT_EQ(library_thread_count(), 3);
    });
}

TEST(DefaultThreadCount, FollowsTheMaskOnAMachineOfThousandsOfCpus) {
    stderr_of({}, [] {
        pretend_to_be("huge");
        pin_this_thread({6, 1100, 2046});
        EXPECT_EQ(library_thread_count(), 3);
        expect_right(large_call);
        EXPECT_EQ(cpus_of(interposed.newest_thread), (std::vector{6, 1100, 2046}));
    });
}

TEST(DefaultThreadCount, FollowsAVersion1Quota) {
    const fake_root root{{"/proc/self/cgroup", "3:cpu,cpuacct:/job\n"},
                         {"/proc/self/mountinfo", "32 22 0:28 / /cg rw - cgroup cgroup rw,cpu,cpuacct\n"},
                         {"/cg/job/cpu.cfs_quota_us", "300000\n"},
                         {"/cg/job/cpu.cfs_period_us", "100000\n"}};
    EXPECT_EQ(thread_count_with({}, root.path().c_str()), 3);
}

TEST(DefaultThreadCount, FollowsAVersion2QuotaUnlessACountIsGiven) {
    const fake_root root{{"/proc/self/cgroup", "0::/\n"},
                         {"/proc/self/mountinfo", "30 22 0:26 / /cg rw - cgroup2 cgroup2 rw\n"},
                         {"/cg/cpu.max", "50000 100000\n"}};
    EXPECT_EQ(thread_count_with({}, root.path().c_str()), 1);
    EXPECT_EQ(thread_count_with({{"PENTAD_NUM_THREADS", "2"}}, root.path().c_str()), 2);
}

TEST(DefaultThreadCount, IsSharedOutAmongLocalRanks) {
    EXPECT_EQ(thread_count_with({{"OMPI_COMM_WORLD_LOCAL_SIZE", "4096"}}), 1);
    EXPECT_EQ(thread_count_with({{"MPI_LOCALNRANKS", "2"}}), 4);
    EXPECT_EQ(thread_count_with({{"PMI_LOCAL_SIZE", "2"}}), 4);
    EXPECT_EQ(thread_count_with({{"SLURM_STEP_TASKS_PER_NODE", "4(x2),1"}}), 2);
    EXPECT_EQ(thread_count_with({{"OMPI_COMM_WORLD_LOCAL_SIZE", "1"}}), 8);
}

TEST(DefaultThreadCount, TakesThisNodesRanksFromSlurm) {
    const auto on_node = [](const char* id) {
        return thread_count_with({{"SLURM_STEP_TASKS_PER_NODE", "1,4(x10),8,2"}, {"SLURM_NODEID", id}});
    };
    EXPECT_EQ(on_node("0"), 8);
    EXPECT_EQ(on_node("1"), 2);
    EXPECT_EQ(on_node("10"), 2);
    EXPECT_EQ(on_node("11"), 1);
    EXPECT_EQ(on_node("12"), 4);
    for (const char* unknown : {"", "13", "-1"}) EXPECT_EQ(on_node(unknown), 1) << unknown;
}

}  // namespace
}  // namespace pentad::test
