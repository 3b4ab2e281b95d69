// The environment, the log and the system's own files. None of these allocates or changes errno.
#pragma once

#include <span>
#include <string_view>

namespace pentad::os {

/// Never null. Empty when it is unset, and in a set-user-ID program.
const char* environment_variable(const char* name) noexcept;

/// As much of the file as fits `buffer`. Empty if it cannot be read.
std::string_view read_file(const char* path, std::span<char> buffer) noexcept;

// Each of these is one write, so that the lines of concurrent threads and processes do not interleave.

void write_to_stderr(std::string_view line) noexcept;

/// Does nothing unless the file exists, and is well short of the process's limit on the size of a file.
void append_to_file(const char* path, std::string_view line) noexcept;

}  // namespace pentad::os
