#include <csignal>
#include <cstdlib>

#include "bench/child.hpp"
#include "bench/command/commands.hpp"
#include "bench/measure/libraries.hpp"
#include "bench/output/output.hpp"
#include "bench/shapes/shape_file.hpp"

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

int run_to_end(char* const* command) {
    running_program = start_child([&] { _exit(become(command)); });
    // The terminal signals the program itself, and an interrupted run still deserves its report.
    for (const int number : {SIGINT, SIGQUIT}) (void)std::signal(number, SIG_IGN);
    for (const int number : {SIGTERM, SIGHUP})
        (void)std::signal(number, [](int same) { kill(running_program, same); });
    const int status = wait_for(running_program);
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) (void)std::signal(number, SIG_DFL);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

constexpr const char* no_calls = R"(pentad: no call reached Pentad. The likely causes:
  - The program made no level-3 call. Matrix-vector and vector routines stay with its own BLAS.
  - Its BLAS is linked statically, or its kernels are its own (Eigen, oneDNN, PyTorch).
  - It calls only a LAPACK that keeps its BLAS calls to itself, as those of OpenBLAS and MKL do.
  - It looks its BLAS up by handle, as Julia does, or under names that Pentad does not export.
  - It is setuid, or it clears LD_PRELOAD before it starts the process that computes.
)";

std::string report_of(const std::vector<tally>& shapes, double wall_seconds) {
    if (shapes.empty()) return no_calls;
    index_t calls = 0;
    double seconds = 0;
    for (const tally& each : shapes) {
        calls += each.calls;
        seconds += each.logged_seconds;
    }
    std::string text = join("pentad: ", calls, calls == 1 ? " call" : " calls", " took ",
                            duration_text(seconds), " in a run of ", duration_text(wall_seconds), '\n');
    text += format("%-36s%10s%10s%7s%9s  %s\n", "shape", "calls", "time", "share", "GFLOP/s", "plan");
    for (const tally& each : shapes) {
        const double time = std::max(each.logged_seconds, 1e-9);
        text += format("%-36s%10s%10s%6.1f%%%9.1f  %s\n", each.call.text(), join(each.calls),
                       duration_text(time), 100 * time / std::max(seconds, time),
                       1e-9 * each.call.flops() * each.calls / time, each.logged_plan);
    }
    return text;
}

class temporary_file {
public:
    temporary_file() {
        // The program may change its folder, so the path must be absolute.
        const char* folder = std::getenv("TMPDIR");
        path = join(folder != nullptr && *folder == '/' ? folder : "/tmp", "/pentad-report-XXXXXX");
        const int file = mkstemp(path.data());
        if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot create " + path);
        close(file);
    }
    temporary_file(const temporary_file&) = delete;
    temporary_file& operator=(const temporary_file&) = delete;
    ~temporary_file() { unlink(path.c_str()); }

    std::string path;
};

}  // namespace

int run_command(char* const* command, bool report) {
    if (command[0] == nullptr) throw input_error("run needs a program, as in: pentad run ./solver input.dat");
    preload_overlay();
    if (!report) return become(command);

    const temporary_file log;
    setenv("_PENTAD_REPORT_FILE", log.path.c_str(), 1);
    const double start = now();
    const int code = run_to_end(command);
    const double elapsed = now() - start;
    const shape_list logged = read_shape_file(log.path);
    const bool never_started = logged.shapes.empty() && (code == 126 || code == 127);
    if (!never_started) print(report_of(logged.shapes, elapsed), stderr);
    return code;
}

}  // namespace pentad::bench
