// Whole files.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "bench/input_error.hpp"
#include "bench/text.hpp"

namespace pentad::bench {

struct close_file {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using open_file = std::unique_ptr<std::FILE, close_file>;

/// Empty if there is no such file.
inline std::string read_text(const std::string& path) {
    std::string text;
    if (const open_file file{std::fopen(path.c_str(), "r")})
        for (int c = 0; (c = std::fgetc(file.get())) != EOF;) text += static_cast<char>(c);
    return text;
}

inline void write_text(const std::string& path, const std::string& text, const char* mode = "w") {
    const open_file file{std::fopen(path.c_str(), mode)};
    if (!file || std::fputs(text.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0)
        throw input_error(join("cannot write ", path, ": ", std::strerror(errno)));
}

/// Throws now what write_text would throw later, and leaves the file as it is.
inline void require_writable(const std::string& path) {
    const bool existed = access(path.c_str(), F_OK) == 0;
    write_text(path, "", "a");
    if (!existed) unlink(path.c_str());
}

}  // namespace pentad::bench
