// Stand-ins for the weights' kernels that this CPU may lack.
#pragma once

#include <vector>

#include "kernels/weight_kernels.hpp"

namespace pentad::test {

/// None on an architecture without AVX-512.
std::vector<const detail::weight_set*> weight_twins();

}  // namespace pentad::test
