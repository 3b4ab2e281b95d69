// The error handlers that the overlay finds in the program. They record what they are told.
#pragma once

#include <string>

namespace pentad::test {

/// "name:position;" for each report since the last time.
std::string take_reports();

/// What that gives after one invalid call of a routine such as "dgemm".
std::string report_of(const std::string& routine, bool is_fortran, std::size_t position);

}  // namespace pentad::test
