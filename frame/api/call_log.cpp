#include "frame/api/call_log.hpp"

#include <atomic>
#include <chrono>

#include "frame/api/text_line.hpp"
#include "frame/providers/blas_form.hpp"
#include "frame/providers/directory.hpp"
#include "frame/runtime/settings.hpp"
#include "os/files.hpp"

namespace pentad::detail {
namespace {

constinit std::atomic<const char*> known_report_file = nullptr;

/// The file in which `pentad run --report` collects the lines, or "". The variable is private to the two.
const char* report_file() noexcept {
    const char* file = known_report_file.load(std::memory_order_acquire);
    if (file != nullptr) return file;
    file = os::environment_variable("_PENTAD_REPORT_FILE");
    known_report_file.store(file, std::memory_order_release);
    return file;
}

}  // namespace

bool log_is_on() noexcept { return current_settings().verbose || *report_file() != '\0'; }

index_t nanoseconds_now() noexcept {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void write_log(const problem& p, const served& outcome, index_t nanoseconds) noexcept {
    const blas_form shape = as_blas_form(p);
    logged_call call = {{input_types[p.a.type.id].blas_prefix, operation_names[index_of(shape.op)]},
                        shape.flags,
                        shape.m,
                        shape.n,
                        shape.k};
    if (p.items != nullptr) call.note = " batch=", call.noted = p.items->count;
    write_log(call, outcome, nanoseconds);
}

void write_log(const logged_call& call, const served& outcome, index_t nanoseconds) noexcept {
    constexpr std::size_t longest_name = 128;
    const std::string_view server = outcome.by != nullptr ? outcome.by->name : builtin_provider;
    text_line line = {call.name[0], call.name[1], call.name[2], " ",
                      call.flags[0] != '\0' ? call.flags.data() : "-"};
    line.append({" ", call.m, " ", call.n, " ", call.k});
    line.append({" # path=", outcome.by != nullptr ? "external" : name_of(outcome.route)});
    line.append({" threads=", outcome.threads, " provider=", server.substr(0, longest_name)});
    line.append({" time=", nanoseconds / 1000, ".", nanoseconds / 100 % 10, nanoseconds / 10 % 10,
                 nanoseconds % 10, "us"});
    if (call.note != nullptr) line.append({call.note, call.noted});
    line.append({"\n"});
    write_log_line(line.view());
}

void write_log_line(std::string_view line) noexcept {
    if (current_settings().verbose) os::write_to_stderr(line);
    if (*report_file() != '\0') os::append_to_file(report_file(), line);
}

}  // namespace pentad::detail
