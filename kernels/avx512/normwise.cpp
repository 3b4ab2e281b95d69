#include "kernels/avx512/isa.hpp"
#include "kernels/generic/normwise/method.hpp"

namespace pentad::kernels::methods {

constexpr normwise_methods<plain_steps<avx512>> plain("avx512_normwise");
constexpr normwise_methods<winograd_steps<avx512, 2, 8>> paired("avx512_winograd");
extern constinit const normwise_set avx512_normwise = {avx512::needs, plain.by_type(), paired.by_type()};

}  // namespace pentad::kernels::methods
