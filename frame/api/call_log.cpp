#include "frame/api/call_log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <ctime>

#include "frame/api/text_line.hpp"
#include "frame/providers/directory.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::detail {
namespace {

constinit std::atomic<const char*> known_report_file = nullptr;

/// The file in which `pentad run --report` collects the lines, or "". The variable is private to the two.
const char* report_file() noexcept {
    const char* file = known_report_file.load(std::memory_order_acquire);
    if (file != nullptr) return file;
    file = secure_getenv("_PENTAD_REPORT_FILE");
    if (file == nullptr) file = "";
    known_report_file.store(file, std::memory_order_release);
    return file;
}

// One write, so that the lines of concurrent threads and processes do not interleave.
void write_whole(int descriptor, std::string_view line) noexcept {
    while (write(descriptor, line.data(), line.size()) < 0 && errno == EINTR) {
    }
}

// Opened for each line, because the program may close or reuse any descriptor that it does not know of.
void append_to(const char* file, std::string_view line) noexcept {
    const int descriptor = open(file, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0) return;
    write_whole(descriptor, line);
    close(descriptor);
}

}  // namespace

bool log_is_on() noexcept { return current_settings().verbose || *report_file() != '\0'; }

index_t nanoseconds_now() noexcept {
    timespec now = {};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return index_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

void write_log(std::string_view prefix, const blas_form& shape, const served& outcome, index_t nanoseconds,
               index_t batch_count) noexcept {
    constexpr std::size_t longest_name = 128;
    const std::string_view server = outcome.by != nullptr ? outcome.by->name : builtin_provider;
    text_line line = {prefix, operation_names[index_of(shape.op)], " ", shape.flags.data()};
    line.append({" ", shape.m, " ", shape.n, " ", shape.k});
    line.append({" # path=", outcome.by != nullptr ? "external" : name_of(outcome.route)});
    line.append({" threads=", outcome.threads, " provider=", server.substr(0, longest_name)});
    line.append({" time=", nanoseconds / 1000, ".", nanoseconds / 100 % 10, nanoseconds / 10 % 10,
                 nanoseconds % 10, "us"});
    if (batch_count != not_a_batch) line.append({" batch=", batch_count});
    line.append({"\n"});

    const int callers_errno = errno;
    if (current_settings().verbose) write_whole(STDERR_FILENO, line.view());
    if (*report_file() != '\0') append_to(report_file(), line.view());
    errno = callers_errno;
}

}  // namespace pentad::detail
