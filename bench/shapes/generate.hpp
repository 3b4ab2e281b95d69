// Lists of shapes that nobody has to type.
#pragma once

#include "bench/shapes/parse.hpp"

namespace pentad::bench {

/// Calls that neural networks and LAPACK make.
std::vector<shape> demonstration_shapes();

/// Products of any type and transposition, with m, n and k log-uniform from 1 to 2000.
std::vector<shape> random_shapes(int count, std::uint64_t seed);

/// The sizes in a list such as "1:64,80:600:16,600:4000:x1.5".
std::vector<index_t> sweep_sizes(std::string_view ranges);

}  // namespace pentad::bench
