// The text that `pentad run --report` ends with.
#pragma once

#include "bench/shapes/tally.hpp"

namespace pentad::bench {

/// The shapes are sorted by time. Unless every one is listed, the text has at most 24 lines.
std::string report_of(const std::vector<tally>& shapes, double wall_seconds, bool lists_every_shape);

}  // namespace pentad::bench
