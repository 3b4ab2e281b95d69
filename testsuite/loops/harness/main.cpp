// With GoogleTest's flags or none, runs the tests in a child process, so that a crash can be shrunk like any
// other failure. With the words of a case, runs that case in this process, which suits a debugger.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

/// What the child shows its parent.
struct progress {
    struct seat {
        std::atomic<bool> taken;
        scenario running;
    };
    std::array<seat, 64> seats;
    bool finished;
};

progress* shared = nullptr;
const char* program = "";
std::atomic<int> failures_in_test;

report run_in_view(const scenario& s) {
    std::size_t index = 0;
    while (shared->seats[index].taken.exchange(true)) index = (index + 1) % shared->seats.size();
    shared->seats[index].running = s;
    report result = run(s);
    shared->seats[index].taken = false;
    return result;
}

bool fails_here(const scenario& s) { return !run_in_view(s).fault.empty(); }

bool fails_in_child(const scenario& s) {
    const pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        _exit(run(s).fault.empty() ? 0 : 1);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status != 0;
}

scenario shrunk(scenario s, bool (*fails)(const scenario&)) {
    constexpr int most_rounds = 200;
    for (int round = 0; round < most_rounds; ++round) {
        const std::string before = text_of(s);
        for (const scenario& simpler : simplifications(s))
            if (const scenario valid = made_valid(simpler); text_of(valid) != before && fails(valid)) {
                s = valid;
                break;
            }
        if (text_of(s) == before) break;
    }
    return s;
}

std::string description(const scenario& s, const detail::plan& how) {
    return std::string("  case: ") + program + " " + text_of(s) + "\n  plan: " + text_of(how) + "\n";
}

class failure_counter final : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo&) override { failures_in_test = 0; }
};

int run_tests() {
    testing::UnitTest::GetInstance()->listeners().Append(new failure_counter);
    const int status = RUN_ALL_TESTS();
    shared->finished = true;
    return status;
}

int supervise(pid_t child) {
    // A time limit or an interrupt stops the child, and this process says where it was.
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGINT, SIG_IGN);
    int status = 0;
    if (waitpid(child, &status, 0) != child) return 1;
    if (shared->finished) return status == 0 ? 0 : 1;
    std::signal(SIGTERM, SIG_DFL);
    std::signal(SIGINT, SIG_DFL);
    const bool was_stopped =
        WIFSIGNALED(status) && (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGINT);
    std::printf("The tests died: %s\n", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "early exit");
    for (const progress::seat& seat : shared->seats) {
        if (!seat.taken) continue;
        std::printf("They were running\n  case: %s %s\n", program, text_of(seat.running).c_str());
        std::fflush(stdout);
        if (was_stopped || !fails_in_child(seat.running)) continue;
        const scenario smallest = shrunk(seat.running, fails_in_child);
        std::printf("This fails too\n%s", description(smallest, plan_of(smallest)).c_str());
    }
    return 1;
}

int replay(std::span<const char* const> words) try {
    const scenario s = made_valid(scenario_from(words));
    std::printf("%s", description(s, plan_of(s)).c_str());
    std::fflush(stdout);
    const std::string fault = run(s).fault;
    std::puts(fault.empty() ? "passed" : fault.c_str());
    return fault.empty() ? 0 : 1;
} catch (const std::exception& problem) {
    std::fprintf(stderr, "%s: %s\n", program, problem.what());
    return 2;
}

}  // namespace

bool has_failed_enough() {
    constexpr int most_failures_shown = 3;
    return failures_in_test >= most_failures_shown;
}

void fail(const std::string& fault, const scenario& s, const detail::plan& how) {
    ++failures_in_test;
    ADD_FAILURE() << fault << "\n" << description(s, how);
}

void verify(const scenario& s) {
    if (has_failed_enough()) return;
    const scenario valid = made_valid(s);
    const report first = run_in_view(valid);
    if (first.fault.empty()) return;
    const scenario smallest = shrunk(valid, fails_here);
    const report last = run_in_view(smallest);
    if (last.fault.empty()) fail(first.fault + " (not every time)", valid, first.how);
    else fail(last.fault, smallest, last.how);
}

bool verify_some(const scenario& s) {
    if (is_chosen(s.seed)) verify(s);
    return is_chosen(s.seed);
}

}  // namespace pentad::test

int main(int argc, char** argv) {
    using namespace pentad::test;
    program = argv[0];
    testing::InitGoogleTest(&argc, argv);
    if (argc > 1 && argv[1][0] != '-') return replay({argv + 1, argv + argc});
    void* page = mmap(nullptr, sizeof(progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) return 2;
    shared = new (page) progress{};
    std::fflush(stdout);
    const pid_t child = fork();
    return child <= 0 ? run_tests() : supervise(child);
}
