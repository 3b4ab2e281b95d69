#include "kernels/avx512/isa.hpp"
#include "kernels/generic/vectors/vector_set.hpp"

namespace pentad::kernels::methods {

extern constinit const vector_set avx512_vectors = make_vector_set<avx512>("avx512_vectors");

}  // namespace pentad::kernels::methods
