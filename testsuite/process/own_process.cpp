#include "testsuite/process/own_process.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace pentad::test {
namespace {

/// Counts polls, not time, so that a stalled machine does not look like a hang.
bool ends_in_time(pid_t child, int& status) {
    for (int polls = 0; polls < 60'000; ++polls) {
        if (waitpid(child, &status, WNOHANG) == child) return true;
        usleep(2000);
    }
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    return false;
}

/// Nothing may unwind out of here, or the child would go on to the parent's other tests.
[[noreturn]] void be_the_child(const std::function<void()>& body) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        body();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    std::exit(testing::Test::HasFailure() ? 1 : 0);
}

void clear_library_variables() {
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry)
        names.emplace_back(*entry, std::strcspn(*entry, "="));
    for (const std::string& name : names) {
        for (const char* prefix : {"PENTAD_", "OMP", "MPI_", "MV2_", "PALS_", "PMI_", "SLURM_", "GOMP_",
                                   "KMP_", "OPENBLAS_", "GOTO_", "MKL_", "BLIS_", "VECLIB_"}) {
            if (name.starts_with(prefix)) unsetenv(name.c_str());
        }
    }
}

std::string contents_of(std::FILE* file) {
    std::string text;
    for (int c = 0; (c = std::fgetc(file)) != EOF;) text += static_cast<char>(c);
    std::fclose(file);
    return text;
}

}  // namespace

void in_child(const std::function<void()>& body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) be_the_child(body);
    int status = 0;
    ASSERT_TRUE(ends_in_time(child, status)) << "the child hung";
    EXPECT_EQ(status, 0) << (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the child failed");
}

std::string stderr_of(variables environment, const std::function<void()>& body) {
    std::FILE* log = fdopen(memfd_create("stderr", 0), "r");
    in_child([&] {
        dup2(fileno(log), STDERR_FILENO);
        clear_library_variables();
        for (const auto& [name, value] : environment) setenv(name, value, 1);
        body();
    });
    std::rewind(log);
    return contents_of(log);
}

void in_own_process(const std::function<void()>& body) {
    EXPECT_EQ(stderr_of({{"PENTAD_NUM_THREADS", "4"}}, body), "");
}

void expect_right(trial& attempt) {
    attempt.reset();
    attempt.run();
    EXPECT_EQ(attempt.check(), "");
}

void expect_right(const call& what, const conditions& how) {
    const trial attempt(what, how);
    attempt.run();
    EXPECT_EQ(attempt.check(), "");
}

void expect_every_call_right(std::uint64_t seed, const conditions& how) {
    for (const call& each : every_call(seed)) expect_right(each, how);
}

long process_status(const char* field) {
    const std::string text = contents_of(std::fopen("/proc/self/status", "r"));
    const std::string label = "\n" + std::string(field) + ":";
    return std::stol(text.substr(text.find(label) + label.size()));
}

int library_thread_count() {
    return reinterpret_cast<int (*)()>(dlsym(overlay(), "pentad_get_num_threads"))();
}

using cpu_mask = std::array<cpu_set_t, 8>;

void pin_this_thread(std::initializer_list<int> cpus) {
    cpu_mask mask{};
    for (const int cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
    ASSERT_EQ(sched_setaffinity(0, sizeof mask, mask.data()), 0);
}

std::vector<int> cpus_of(pthread_t thread) {
    cpu_mask mask{};
    EXPECT_EQ(pthread_getaffinity_np(thread, sizeof mask, mask.data()), 0);
    std::vector<int> cpus;
    for (int cpu = 0; cpu < static_cast<int>(8 * sizeof mask); ++cpu) {
        if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
    }
    return cpus;
}

}  // namespace pentad::test
