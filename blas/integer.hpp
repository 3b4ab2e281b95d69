// The files of this folder are compiled once for each width.
#pragma once

#include <cstdint>
#include <type_traits>

namespace pentad::blas {

using integer = std::conditional_t<PENTAD_INTEGER_BITS == 64, std::int64_t, std::int32_t>;

}  // namespace pentad::blas
