// Collects the calls of a program and its children for `pentad run --report`.
//
// For each call the library opens a path, appends a line and closes it. The path is a plain file, since a
// pipe would block or kill a program whose reader had stopped or gone. To keep it small, the collector counts
// its lines as they come, and renames an empty file over one that has grown. The price is that a thread may
// have opened a file just before it was replaced, so the replaced ones stay open for a while, and are read
// again.
#pragma once

#include <deque>

#include "bench/files.hpp"
#include "bench/shapes/tally.hpp"

namespace pentad::bench {

class call_collector {
public:
    call_collector();
    call_collector(const call_collector&) = delete;
    call_collector& operator=(const call_collector&) = delete;
    ~call_collector();

    const std::string& path() const { return path_; }

    /// Counts what has been written so far. Call it often while the program runs.
    void gather();

    /// Processes that outlive this run on, unrecorded.
    std::vector<tally> finish();

    /// What the result lacks and why, or nothing.
    const std::string& omissions() const { return omissions_; }

private:
    struct log_file {
        open_file file;
        off_t counted = 0;  // bytes, up to the end of a line
    };

    void count_new_lines(log_file& log);
    void count(std::string_view line);
    void replace_newest();

    std::string path_;
    std::deque<log_file> logs_;  // the last is at the path
    tallies calls_;
    std::string omissions_;
};

}  // namespace pentad::bench
