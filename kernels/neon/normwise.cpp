#include "kernels/generic/normwise/method.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

constexpr normwise_methods<plain_steps<neon>> plain("neon_normwise");
extern constinit const normwise_set neon_normwise = {neon::needs, plain.by_type(), {}};

}  // namespace pentad::kernels::methods
