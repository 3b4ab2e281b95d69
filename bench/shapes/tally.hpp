// Counts calls by shape, in space that grows with the shapes and not with the calls.
#pragma once

#include <optional>
#include <unordered_map>

#include "bench/shapes/parse.hpp"

namespace pentad::bench {

/// What a line of any library's log says.
struct logged_call {
    std::string call;  // as a line of a shape file
    double seconds = 0;
    std::string_view fields = {};  // the key=value fields of Pentad's own log
    index_t repeats = 1;
};

/// Null unless this is a line of a PENTAD_VERBOSE log.
std::optional<logged_call> pentad_call(std::string_view line);

/// A shape and its repetitions.
struct tally {
    shape call;
    index_t calls = 0;
    double logged_seconds = 0;
    std::string logged_plan = {};  // that of the first call
};

class tallies {
public:
    void add(const shape& call);
    /// Throws input_error if it is no shape.
    void add(const logged_call& logged);

    bool empty() const { return all_.empty(); }
    /// Those that took longest come first, and otherwise those that were added first.
    std::vector<tally> sorted() const;

private:
    std::size_t place_of(const shape& call);

    std::vector<tally> all_;
    std::unordered_map<std::string, std::size_t> places_;  // by each spelling that has been seen
};

}  // namespace pentad::bench
