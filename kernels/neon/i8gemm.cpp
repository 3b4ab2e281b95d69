#include "kernels/generic/grouped/method.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {
namespace {

/// For cores without the dot product: smull makes eight products, and sadalp adds them in pairs. Adding two
/// in 16 bits first would be faster, but overflows for -128 times -128.
struct multiply_and_add_pairs {
    using isa = neon;
    static constexpr cpu_features needs = isa::needs;
    using element = int8;
    using a_packed = std::int8_t;
    using b_packed = std::int8_t;
    static constexpr int vectors = 4;
    static constexpr int cols = 4;

    template <class Words>
    PENTAD_INLINE static Words multiply_add(Words a, Words b, Words sums) {
        // As one piece of assembly, or GCC multiplies far ahead, and spills the products.
        Words low;
        Words high;
        asm("smull %1.8h, %3.8b, %4.8b\n\tsmull2 %2.8h, %3.16b, %4.16b\n\t"
            "sadalp %0.4s, %1.8h\n\tsadalp %0.4s, %2.8h"
            : "+w"(sums), "=&w"(low), "=&w"(high)
            : "w"(first_pairs_first(a)), "w"(first_pairs_first(b)));
        return sums;
    }

    /// A tile repeats this for each use of a factor, and the compiler keeps one.
    template <class Words>
    PENTAD_INLINE static Words first_pairs_first(Words x) {
        return Words(
            vqtbl1q_u8(uint8x16_t(x), uint8x16_t{0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15}));
    }
};

}  // namespace

extern constinit const typed_method<std::int32_t> neon_i8gemm =
    make_grouped_method<multiply_and_add_pairs>("neon_i8gemm");

}  // namespace pentad::kernels::methods
