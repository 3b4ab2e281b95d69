// The scalar types that the rest of the interface is written in.
#pragma once

#include <complex>
#include <cstdint>

#define PENTAD_API __attribute__((visibility("default")))

namespace pentad {

/// Sizes, indices and strides, all counted in elements.
using index_t = std::int64_t;

/// The upper half of a float. See <pentad/bfloat16.hpp> for conversions.
struct PENTAD_API bfloat16 {
    std::uint16_t bits;
};

/// An IEEE half. See <pentad/float16.hpp> for conversions.
struct PENTAD_API float16 {
    std::uint16_t bits;
};

/// The function that a fused epilogue applies to each element.
enum class activation { none, relu, gelu, silu };

/// The error bound that a product must keep. docs/guarantees.md has both.
enum class accuracy : std::uint64_t {
    inherited,    ///< that of a call's context, and of a context's environment
    elementwise,  ///< as in any BLAS; the default
    normwise,     ///< relative to a whole row of A and column of B, which lets large products multiply less
};

namespace detail {

/// Room for later members, so that programs built before them keep working.
struct reserved {
    std::uint64_t zeros[4] = {};
};

/// What is left of that once a member has taken a word.
struct reserved_after_one {
    std::uint64_t zeros[3] = {};
};

}  // namespace detail
}  // namespace pentad
