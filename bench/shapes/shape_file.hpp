// Reads a list of shapes, or a PENTAD_VERBOSE log.
#pragma once

#include "bench/shapes/parse.hpp"

namespace pentad::bench {

/// A shape and its repetitions.
struct tally {
    shape call;
    index_t calls = 1;
    double logged_seconds = 0;
    std::string logged_plan = {};  // that of the first call
};

struct shape_list {
    std::vector<tally> shapes;  // distinct; a log's are sorted by time, and include its empty calls
    index_t foreign_lines = 0;  // what else the logged program wrote
};

/// Throws input_error with the file's name and the line. "-" is the standard input.
shape_list read_shape_file(const std::string& path);

}  // namespace pentad::bench
