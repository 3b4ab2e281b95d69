// Beside real OpenMP runtimes and another BLAS, which come before or after the first call.
#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <thread>

#include "testsuite/machines/machines.hpp"
#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"
#include "testsuite/runtime/fake_root.hpp"

namespace pentad::test {
namespace {

constexpr const char* gnu = "libgomp.so.1";
constexpr const char* llvm = "libomp.so.5";

class library {
public:
    explicit library(const std::string& file, int scope = RTLD_LOCAL)
        : handle_(dlopen(file.c_str(), RTLD_NOW | scope)) {
        if (handle_ == nullptr) throw std::runtime_error(dlerror());
    }

    template <class... Arguments>
    int call(const char* name, Arguments... arguments) const {
        return reinterpret_cast<int (*)(Arguments...)>(dlsym(handle_, name))(arguments...);
    }

    /// Runs `body` on each thread of a parallel region. LLVM's runtime has GNU's entry points too.
    void in_region(unsigned threads, std::function<void()> body) const {
        call(
            "GOMP_parallel", +[](void* function) { (*static_cast<std::function<void()>*>(function))(); },
            &body, threads, 0U);
    }

    /// Another copy, as a wheel brings it: under a name of its own and outside the global scope.
    library renamed() const {
        link_map* loaded = nullptr;
        dlinfo(handle_, RTLD_DI_LINKMAP, &loaded);
        const fake_root folder{};
        std::filesystem::copy_file(loaded->l_name, folder.path() + "/vendored-a34b3233.so");
        return library(folder.path() + "/vendored-a34b3233.so");
    }

private:
    void* handle_;
};

/// The threads of each call that `body` makes, on a machine of eight cores, as in "8 1 8".
std::string threads_of_calls(variables environment, const std::function<void()>& body) {
    const std::string log = stderr_of(environment, [&] {
        setenv("PENTAD_VERBOSE", "1", 1);
        pretend_to_be("octa");
        body();
    });
    const std::string label = "threads=";
    std::string counts;
    for (auto at = log.find(label); at != std::string::npos; at = log.find(label, at + 1))
        counts += (counts.empty() ? "" : " ") + std::to_string(std::stoi(log.substr(at + label.size())));
    return counts;
}

void multiply() { expect_right({.m = 200, .n = 200, .k = 200}); }

bool is_installed(const char* file) {
    return stderr_of({}, [&] { std::fputs(dlopen(file, RTLD_LAZY) != nullptr ? "yes" : "no", stderr); }) ==
           "yes";
}

class EachOpenMp : public testing::TestWithParam<const char*> {
    void SetUp() override {
        if (!is_installed(GetParam())) GTEST_SKIP() << GetParam() << " is not installed";
    }
};

TEST_P(EachOpenMp, ARegionIsSeenThoughItsRuntimeCameAfterTheFirstCall) {
    for (const char* own_setting : {"", "8"}) {
        EXPECT_EQ(threads_of_calls({{"PENTAD_NUM_THREADS", own_setting}, {"OMP_NUM_THREADS", "8"}},
                                   [] {
                                       multiply();
                                       library(GetParam()).in_region(3, multiply);
                                       multiply();
                                   }),
                  "8 1 1 1 8");
    }
}

TEST_P(EachOpenMp, ARegionOfASecondCopyIsSeenUnderAnyName) {
    EXPECT_EQ(threads_of_calls({{"OMP_NUM_THREADS", "8"}},
                               [] {
                                   const library first(gnu);
                                   multiply();
                                   library(GetParam()).renamed().in_region(2, multiply);
                                   first.in_region(2, multiply);
                               }),
              "8 1 1 1 1");
}

TEST_P(EachOpenMp, SetNumThreadsLimitsItsOwnThreadUnlessPentadHasASetting) {
    const auto body = [] {
        const library openmp(GetParam());
        for (const int threads : {1, 3, 20}) {
            openmp.call("omp_set_num_threads", threads);
            multiply();
        }
        openmp.call("omp_set_num_threads", 1);
        std::jthread(multiply).join();
    };
    EXPECT_EQ(threads_of_calls({{"OMP_NUM_THREADS", "8"}}, body), "1 3 8 8");
    EXPECT_EQ(threads_of_calls({{"PENTAD_NUM_THREADS", "4"}}, body), "4 4 4 4");
}

INSTANTIATE_TEST_SUITE_P(, EachOpenMp, testing::Values(gnu, llvm));

TEST(LlvmOpenMp, IsNotStartedAndMovesNoThread) {
    if (!is_installed(llvm)) GTEST_SKIP() << llvm << " is not installed";
    const std::string printed = stderr_of({{"OMP_NUM_THREADS", "2"}}, [] {
        // It asks the kernel for affinity itself, past any synthetic machine.
        pretend_to_be("host");
        const library used(llvm);
        const library unused = used.renamed();  // which would abort the program if it started too
        used.call("omp_get_max_threads");
        std::jthread([] {
            const int cpu = sched_getcpu();
            pin_this_thread({cpu});
            multiply();
            EXPECT_EQ(cpus_of(pthread_self()), std::vector{cpu});
        }).join();
        EXPECT_EQ(unused.call("__kmpc_global_num_threads", nullptr), 0);
    });
    EXPECT_EQ(printed, "");
}

TEST(Binding, PentadKeepsTheCpusThatTheProcessWasGiven) {
    for (const int scope : {RTLD_GLOBAL, RTLD_LOCAL}) {
        // The places are listed, since the runtime would look for them in the host's /sys.
        EXPECT_EQ(threads_of_calls({{"OMP_PROC_BIND", "true"}, {"OMP_PLACES", "{0}:8"}},
                                   [&] {
                                       pin_this_thread({1, 2, 5});  // as taskset does
                                       const library openmp(gnu, scope);
                                       ASSERT_EQ(cpus_of(pthread_self()), std::vector{1});
                                       // These two see one CPU, which is nobody's wish for one thread.
                                       openmp.renamed();
                                       if (is_installed("libopenblas.so.0")) library("libopenblas.so.0");
                                       multiply();
                                       EXPECT_EQ(cpus_of(interposed.newest_thread), (std::vector{1, 2, 5}));
                                       EXPECT_EQ(cpus_of(pthread_self()), std::vector{1});
                                   }),
                  "3");
    }
}

TEST(Binding, AProgramMayStillConfineItself) {
    EXPECT_EQ(threads_of_calls({{"OMP_PROC_BIND", "true"}, {"OMP_PLACES", "{0}:8"}},
                               [] {
                                   const library openmp(gnu);
                                   pin_this_thread({4, 5});
                                   multiply();
                               }),
              "2");
}

TEST(OpenBlas, SetNumThreadsLimitsPentadWhileItLasts) {
    if (!is_installed("libopenblas.so.0")) GTEST_SKIP() << "OpenBLAS is not installed";
    EXPECT_EQ(threads_of_calls({},
                               [] {
                                   const library openblas("libopenblas.so.0");
                                   for (const int threads : {1, 8, 3}) {
                                       openblas.call("openblas_set_num_threads", threads);
                                       multiply();
                                   }
                               }),
              "1 8 3");
}

}  // namespace
}  // namespace pentad::test
