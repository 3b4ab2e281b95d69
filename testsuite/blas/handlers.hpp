// The program's own error handlers, which record what they are told.
#pragma once

#include <string>

namespace pentad::test {

/// "name:position;" for each report since the last time.
std::string take_reports();

}  // namespace pentad::test
