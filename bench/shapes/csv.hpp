// Splits a row into cells, through libcsv.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pentad::bench {

struct csv_row {
    std::vector<std::string> cells;  // without their quotes, or the spaces around them
    bool is_open = true;             // the text ends within a quoted cell, which is not among these
};

/// A space as the separator stands for any run of spaces and tabs. The text is not blank.
csv_row split_row(std::string_view text, char separator);

}  // namespace pentad::bench
