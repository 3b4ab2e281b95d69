#include <csignal>
#include <cstdlib>

#include "bench/child.hpp"
#include "bench/command/call_collector.hpp"
#include "bench/command/commands.hpp"
#include "bench/measure/libraries.hpp"
#include "bench/output/run_report.hpp"

namespace pentad::bench {
namespace {

void prepend(const char* variable, const std::string& entry) {
    const char* others = std::getenv(variable);
    setenv(variable, (others != nullptr && *others != '\0' ? join(entry, ':', others) : entry).c_str(), 1);
}

void preload_overlay() {
    std::string path = overlay_path();
    if (path.find(':') != std::string::npos)
        throw input_error("the loader cannot preload a path with a colon: " + path);
    prepend("PYTHONPATH", path.substr(0, path.rfind('/')) + "/pentad_python.zip");
    // LD_PRELOAD splits at spaces, but LD_LIBRARY_PATH does not.
    if (path.find(' ') != std::string::npos) {
        prepend("LD_LIBRARY_PATH", path.substr(0, path.rfind('/')));
        path.erase(0, path.rfind('/') + 1);
    }
    prepend("LD_PRELOAD", path);
}

/// Returns only on failure, with the code that a shell would give.
int become(char* const* command) {
    execvp(command[0], command);
    const int cause = errno;
    print(join("pentad: cannot run ", command[0], ": ", std::strerror(cause), '\n'), stderr);
    return cause == ENOENT ? 127 : 126;
}

volatile std::sig_atomic_t running_program = 0;

/// Gathers the program's calls while it runs, and returns its exit code.
int run_to_end(char* const* command, call_collector& calls) {
    constexpr std::array passed_on{SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    // The terminal signals the program itself, and an interrupted run still deserves its report.
    constexpr std::array from_terminal{SIGINT, SIGQUIT};

    // Where SIGCHLD is ignored, a child leaves no exit code.
    const auto inherited = std::signal(SIGCHLD, SIG_DFL);
    // Signals wait until their handlers know the program.
    sigset_t every, as_given, child_ended;
    sigfillset(&every);
    sigprocmask(SIG_BLOCK, &every, &as_given);
    running_program = start_child([&] {
        (void)std::signal(SIGCHLD, inherited);
        sigprocmask(SIG_SETMASK, &as_given, nullptr);
        _exit(become(command));
    });
    for (const int number : from_terminal) (void)std::signal(number, SIG_IGN);
    for (const int number : passed_on)
        (void)std::signal(number, [](int same) { kill(running_program, same); });
    sigaddset(&as_given, SIGCHLD);
    sigprocmask(SIG_SETMASK, &as_given, nullptr);

    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    constexpr timespec between_visits{.tv_sec = 0, .tv_nsec = 20'000'000};
    int status = 0;
    while (waitpid(running_program, &status, WNOHANG) == 0) {
        calls.gather();
        sigtimedwait(&child_ended, nullptr, &between_visits);
    }
    for (const int number : from_terminal) (void)std::signal(number, SIG_DFL);
    for (const int number : passed_on) (void)std::signal(number, SIG_DFL);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

int run_command(char* const* command, bool report, bool lists_every_shape) {
    if (command[0] == nullptr) throw input_error("run needs a program, as in: pentad run ./solver input.dat");
    preload_overlay();
    if (!report) return become(command);

    call_collector calls;
    setenv("_PENTAD_REPORT_FILE", calls.path().c_str(), 1);
    const double start = now();
    const int code = run_to_end(command, calls);
    const double elapsed = now() - start;
    const std::vector<tally> shapes = calls.finish();
    const bool never_started = shapes.empty() && (code == 126 || code == 127);
    if (!never_started) print(report_of(shapes, elapsed, lists_every_shape), stderr);
    if (!calls.omissions().empty()) print(join("pentad: ", calls.omissions(), '\n'), stderr);
    return code;
}

}  // namespace pentad::bench
