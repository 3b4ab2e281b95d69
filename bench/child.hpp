// Child processes, which keep a crash or a library's threads away from the caller.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "bench/text.hpp"

namespace pentad::bench {

/// Runs `work` in a copy of this process, which then ends without running any destructor.
template <class Work>
pid_t start_child(const Work& work) {
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child > 0) return child;
    try {
        work();
    } catch (const std::exception& error) {
        print(join("pentad: ", error.what(), "\n"), stderr);
        _exit(1);
    }
    _exit(0);
}

/// Returns the status that waitpid gives.
inline int wait_for(pid_t child, int options = 0) {
    int status = 0;
    while (waitpid(child, &status, options) < 0 && errno == EINTR) {
    }
    return status;
}

inline std::string describe_signal(int signal) {
    return join("signal ", signal, " (", strsignal(signal), ")");
}

inline std::string describe_end(int status) {
    return WIFSIGNALED(status) ? describe_signal(WTERMSIG(status))
                               : join("exit status ", WEXITSTATUS(status));
}

}  // namespace pentad::bench
