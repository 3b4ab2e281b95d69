#include "bench/check/trial.hpp"

#include <sys/time.h>

#include <array>
#include <csignal>

#include <pentad/kernel.hpp>

#include "bench/child.hpp"
#include "bench/pages.hpp"

namespace pentad::bench {
namespace {

/// What the child has got to. It is in shared memory, so it outlives a crash.
struct progress {
    std::size_t index = 0;
    bool finished = false;
    const rule* broken = nullptr;
    int signal = 0;
    const void* fault_address = nullptr;
    std::array<char, std::size_t{4} * max_tile_extent * max_tile_extent> detail = {};
};

progress* progress_of_child = nullptr;

void record_crashes(progress& to) {
    progress_of_child = &to;
    struct sigaction action = {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int signal, siginfo_t* info, void*) {
        progress_of_child->signal = signal;
        if (signal == SIGSEGV || signal == SIGBUS) progress_of_child->fault_address = info->si_addr;
        _exit(1);
    };
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF})
        sigaction(signal, &action, nullptr);
}

violation incomplete(const progress& child, int status) {
    if (child.signal == SIGPROF)
        return {&rules::completion,
                join("It was still running after ", patience_seconds, " s of CPU time.\n")};
    const std::string cause = child.signal != 0 ? describe_signal(child.signal) : describe_end(status);
    const char* advice = child.signal == SIGILL ? " Does `needs` list each feature that it uses?" : "";
    return {&rules::completion, join("It crashed: ", cause, ".", advice, "\n")};
}

}  // namespace

void set_watchdog(int seconds) {
    const itimerval limit{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
}

std::optional<failure> first_failure(const case_list& tried) {
    const pages shared(sizeof(progress), MAP_SHARED);
    progress& child = *new (shared.data()) progress;
    const int status = wait_for(start_child([&] {
        record_crashes(child);
        for (; child.index < tried.cases; ++child.index) {
            if (const auto found = tried.attempt(child.index)) {
                found->detail.copy(child.detail.data(), child.detail.size() - 1);
                child.broken = found->broken;
                return;
            }
        }
        child.finished = true;
    }));
    if (child.finished) return std::nullopt;
    if (child.broken != nullptr) return failure{child.index, {child.broken, child.detail.data()}};
    return failure{child.index, tried.blame(child.fault_address).value_or(incomplete(child, status))};
}

kernel_fault fault_of(const rule& broken, const std::string& detail) {
    return {broken.name, join("Rule ", broken.name, ": ", broken.statement, ".\n", detail)};
}

}  // namespace pentad::bench
