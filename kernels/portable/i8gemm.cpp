#include "kernels/generic/grouped/method.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels::methods {
namespace {

/// Bytes are widened to 16 bits, where the product of an unsigned and a signed one still fits.
struct multiply_pairs {
    using isa = portable<>;
    static constexpr cpu_features needs = isa::needs;
    using element = int8;
    using a_packed = std::uint16_t;
    using b_packed = std::int8_t;
    static constexpr int vectors = 2;
    static constexpr int cols = 4;

    template <class Words>
    PENTAD_INLINE static Words multiply_add(Words a, Words b, Words sums) {
        using halves = vec<std::int16_t, 2 * lanes_of<Words>>;
        using signed_words = vec<std::int32_t, lanes_of<Words>>;
        const auto products =
            __builtin_bit_cast(Words, __builtin_bit_cast(halves, a) * __builtin_bit_cast(halves, b));
        return sums + __builtin_bit_cast(Words, (__builtin_bit_cast(signed_words, products << 16U) >> 16) +
                                                    (__builtin_bit_cast(signed_words, products) >> 16));
    }
};

}  // namespace

extern constinit const typed_method<std::int32_t> portable_i8gemm =
    make_grouped_method<multiply_pairs>("portable_i8gemm");

}  // namespace pentad::kernels::methods
