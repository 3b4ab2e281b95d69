// The program's OpenMP runtime, if it has one. Pentad links none.
#pragma once

namespace pentad::os {

bool is_in_parallel_region() noexcept;

}  // namespace pentad::os
