#include "os/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace pentad::os {
namespace {

/// Each use opens the file anew, because the program may close or reuse any descriptor that it does not know
/// of.
template <class Function>
void with_open_file(const char* path, int access, Function use) {
    const int callers_errno = errno;
    if (const int descriptor = open(path, access | O_CLOEXEC); descriptor >= 0) {
        use(descriptor);
        close(descriptor);
    }
    errno = callers_errno;
}

void write_whole(int descriptor, std::string_view line) {
    const int callers_errno = errno;
    while (write(descriptor, line.data(), line.size()) < 0 && errno == EINTR) {
    }
    errno = callers_errno;
}

}  // namespace

const char* environment_variable(const char* name) noexcept {
    const char* value = secure_getenv(name);
    return value != nullptr ? value : "";
}

std::string_view read_file(const char* path, std::span<char> buffer) noexcept {
    std::size_t size = 0;
    with_open_file(path, O_RDONLY, [&](int descriptor) {
        while (size < buffer.size()) {
            const ssize_t count = read(descriptor, buffer.data() + size, buffer.size() - size);
            if (count <= 0) break;
            size += static_cast<std::size_t>(count);
        }
    });
    return {buffer.data(), size};
}

void write_to_stderr(std::string_view line) noexcept { write_whole(STDERR_FILENO, line); }

void append_to_file(const char* path, std::string_view line) noexcept {
    with_open_file(path, O_WRONLY | O_APPEND, [&](int descriptor) {
        // A write past the limit on a file's size would kill the program. Half leaves room for other writers.
        rlimit most = {};
        if (getrlimit(RLIMIT_FSIZE, &most) != 0 || most.rlim_cur == RLIM_INFINITY ||
            static_cast<rlim_t>(lseek(descriptor, 0, SEEK_END)) + line.size() < most.rlim_cur / 2) {
            write_whole(descriptor, line);
        }
    });
}

}  // namespace pentad::os
