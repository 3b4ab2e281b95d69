#include "kernels/generic/vectors/vector_set.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const vector_set neon_vectors = make_vector_set<neon>("neon_vectors");

}  // namespace pentad::kernels::methods
