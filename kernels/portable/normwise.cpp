#include "kernels/generic/normwise/method.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

constexpr normwise_methods<plain_steps<portable<>>> plain("portable_normwise");
extern constinit const normwise_set portable_normwise = {portable<>::needs, plain.by_type(), {}};

}  // namespace pentad::kernels::methods
