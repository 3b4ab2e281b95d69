#include "kernels/avx2/isa.hpp"
#include "kernels/generic/vectors/vector_set.hpp"

namespace pentad::kernels::methods {

extern constinit const vector_set avx2_vectors = make_vector_set<avx2>("avx2_vectors");

}  // namespace pentad::kernels::methods
