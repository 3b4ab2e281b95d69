#include "kernels/generic/vectors/vector_set.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {

extern constinit const vector_set portable_vectors = make_vector_set<portable<>>("portable_vectors");

}  // namespace pentad::kernels::methods
