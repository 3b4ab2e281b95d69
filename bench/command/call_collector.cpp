#include "bench/command/call_collector.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>
#include <system_error>

namespace pentad::bench {
namespace {

constexpr off_t full_size = 256 << 10;

/// A line is lost only if its thread stands still between open and write while this many files fill up.
constexpr std::size_t most_files = 200;

/// Fills in the XXXXXX at the end of the path. Null on failure.
open_file create_unique(std::string& path) {
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    return open_file(descriptor < 0 ? nullptr : fdopen(descriptor, "r"));
}

}  // namespace

call_collector::call_collector() {
    // The program may change its folder, so the path must be absolute.
    const char* folder = std::getenv("TMPDIR");
    path_ = join(folder != nullptr && *folder == '/' ? folder : "/tmp", "/pentad-report-XXXXXX");
    logs_.push_back({create_unique(path_)});
    if (!logs_.back().file) throw std::system_error(errno, std::generic_category(), "cannot create " + path_);
}

call_collector::~call_collector() {
    if (!logs_.empty()) unlink(path_.c_str());
}

void call_collector::gather() {
    if (logs_.size() > 1) count_new_lines(logs_[logs_.size() - 2]);
    count_new_lines(logs_.back());
    if (logs_.back().counted >= full_size) replace_newest();
}

std::vector<tally> call_collector::finish() {
    if (unlink(path_.c_str()) != 0) omissions_ = join("calls may be missing, as ", path_, " was removed");
    for (log_file& log : logs_) count_new_lines(log);
    logs_.clear();
    return calls_.sorted();
}

void call_collector::count_new_lines(log_file& log) {
    const int descriptor = fileno(log.file.get());
    // Only as far as the file goes now, since the program may write faster than this reads.
    struct stat facts = {};
    if (fstat(descriptor, &facts) != 0 || facts.st_size <= log.counted) return;
    std::vector<char> buffer(full_size);
    while (log.counted < facts.st_size) {
        const ssize_t length = pread(descriptor, buffer.data(), buffer.size(), log.counted);
        std::string_view text(buffer.data(), std::max<ssize_t>(length, 0));
        text = text.substr(0, text.rfind('\n') + 1);
        if (text.empty()) break;
        log.counted += static_cast<off_t>(text.size());
        for (std::size_t end = 0; (end = text.find('\n')) < text.size(); text.remove_prefix(end + 1))
            count(text.substr(0, end));
    }
}

void call_collector::count(std::string_view line) {
    try {
        if (const auto logged = pentad_call(line)) calls_.add(*logged);
    } catch (const input_error& error) {
        omissions_ = join("some calls are left out: ", error.what());
    }
}

void call_collector::replace_newest() {
    // On any failure the present file goes on serving.
    std::string name = path_ + "-XXXXXX";
    open_file empty = create_unique(name);
    if (!empty) return;
    if (std::rename(name.c_str(), path_.c_str()) != 0) {
        unlink(name.c_str());
        return;
    }
    // This frees the blocks that have been counted. Where it fails, they are freed when the file is closed.
    const log_file& replaced = logs_.back();
    (void)fallocate(fileno(replaced.file.get()), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                    replaced.counted);
    logs_.push_back({std::move(empty)});
    if (logs_.size() <= most_files) return;
    count_new_lines(logs_.front());
    logs_.pop_front();
}

}  // namespace pentad::bench
