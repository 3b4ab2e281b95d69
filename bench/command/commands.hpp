// The subcommands of `pentad`. Each returns its exit code, and throws for unusable input.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pentad::bench {

inline constexpr int exit_failed = 1;  // a wrong result, or a faulty kernel
inline constexpr int exit_bad_input = 2;

int info_command(bool as_json);

int check_command(const std::string& kernel);

struct tune_options {
    double seconds = 60;
    std::string types;
    std::string kernel;
    int threads = 1;
};
int tune_command(const tune_options& wanted);

struct bench_options {
    std::vector<std::string> shapes, shape_files, against;
    std::string sweep, thread_sweep, kernel, plot, title;
    int random = 0;
    std::uint64_t seed = 1;
    int threads = 0, rounds = 0, offset = 0;
    bool microkernel = false, list = false, as_json = false;
};
int bench_command(const bench_options& wanted);

/// `command` ends with a null pointer.
int run_command(char* const* command, bool report, bool lists_every_shape);

}  // namespace pentad::bench
