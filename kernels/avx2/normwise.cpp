#include "kernels/avx2/isa.hpp"
#include "kernels/generic/normwise/method.hpp"

namespace pentad::kernels::methods {

constexpr normwise_methods<plain_steps<avx2>> plain("avx2_normwise");
constexpr normwise_methods<winograd_steps<avx2, 2, 4>> paired("avx2_winograd");
extern constinit const normwise_set avx2_normwise = {avx2::needs, plain.by_type(), paired.by_type()};

}  // namespace pentad::kernels::methods
