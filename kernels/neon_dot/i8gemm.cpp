#include "kernels/generic/grouped.hpp"
#include "kernels/neon/isa.hpp"

namespace pentad::kernels::methods {
namespace {

/// sdot.
struct multiply_quads {
    using isa = neon;
    static constexpr cpu_features needs = isa::needs | cpu_features::neon_dot;
    using element = int8;
    using a_packed = std::int8_t;
    using b_packed = std::int8_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    template <class Words>
    PENTAD_INLINE static Words multiply_add(Words a, Words b, Words sums) {
        return __builtin_bit_cast(
            Words, vdotq_s32(__builtin_bit_cast(int32x4_t, sums), __builtin_bit_cast(int8x16_t, a),
                             __builtin_bit_cast(int8x16_t, b)));
    }

    /// `lane` is a constant once the tile is unrolled.
    using words = vec<std::uint32_t, 4>;
    PENTAD_INLINE static words multiply_add_lane(words a, words b, int lane, words sums) {
        if (lane == 0) asm("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sums) : "w"(a), "w"(b));
        if (lane == 1) asm("sdot %0.4s, %1.16b, %2.4b[1]" : "+w"(sums) : "w"(a), "w"(b));
        if (lane == 2) asm("sdot %0.4s, %1.16b, %2.4b[2]" : "+w"(sums) : "w"(a), "w"(b));
        if (lane == 3) asm("sdot %0.4s, %1.16b, %2.4b[3]" : "+w"(sums) : "w"(a), "w"(b));
        return sums;
    }
};

}  // namespace

extern constinit const typed_method<std::int32_t> neon_dot_i8gemm =
    make_grouped_method<multiply_quads>("neon_dot_i8gemm");

}  // namespace pentad::kernels::methods
