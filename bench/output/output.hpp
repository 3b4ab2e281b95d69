// Shows a table as text, as JSON or as a plot.
#pragma once

#include "bench/measure/table.hpp"

namespace pentad::bench {

/// Prints a row that has just been measured, and before the first the headings.
void print_row(const table& results, const row& line);

/// The ratios over all the rows, and whether the results were right.
void print_summary(const table& results);

std::string to_json(const table& results);

/// Lines for a sweep, and otherwise a bar for each row.
std::string to_svg(const table& results);

/// Such as "AMD EPYC 7R13, 2 threads".
std::string conditions(const table& results);

/// Three digits and a unit that suits them.
std::string duration_text(double seconds);

}  // namespace pentad::bench
