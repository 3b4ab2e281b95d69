// Reads a list of shapes, or a log of Pentad, MKL or oneDNN. docs/command.md has the formats.
//
// No option names the format. A file is a log if any of its lines is a log's, and the rest is then the
// program's own output. Only the end of the file can settle that, so a faulty line of a list is reported at
// the end.
#pragma once

#include "bench/shapes/tally.hpp"

namespace pentad::bench {

struct shape_list {
    std::vector<tally> shapes;       // distinct; a log's are sorted by time, and include its empty calls
    std::vector<std::string> notes;  // for the user: what was left out, and why
};

/// Throws input_error with the file's name and the line. "-" is the standard input.
shape_list read_shape_file(const std::string& path);

}  // namespace pentad::bench
