// AArch64 Advanced SIMD.
#pragma once

#include <arm_neon.h>

#include "kernels/generic/xsimd_ops.hpp"

namespace pentad::kernels {
namespace {

struct neon {
    static constexpr cpu_features needs = cpu_features::neon;
    static constexpr int bytes = 16;
    static constexpr int registers = 32;
    static constexpr bool fused = true;
    static constexpr bool fma_by_lane = true;

    /// Emits nothing. Without it GCC moves the sums between registers inside the k loop.
    template <class Reg>
    PENTAD_INLINE static void keep_in_register(Reg x) {
        asm volatile("" : : "w"(x));
    }

    template <class R, int Width>
    struct ops : xsimd_ops<R, xsimd::neon64> {
        using reg = vec<R, Width>;

        // Whether xsimd fuses here depends on its version and on the compiler's macros.
        PENTAD_INLINE static reg fma(reg a, reg b, reg c) {
            if constexpr (sizeof(R) == 4) {
                return vfmaq_f32(c, a, b);
            } else {
                return vfmaq_f64(c, a, b);
            }
        }

        PENTAD_INLINE static reg widen(const float16* from) {
            return vcvt_f32_f16(read_as<float16x4_t>(from));
        }
        PENTAD_INLINE static reg widen(const bfloat16* from) {
            return vreinterpretq_f32_u32(vshll_n_u16(read_as<uint16x4_t>(from), 16));
        }
    };
};

}  // namespace
}  // namespace pentad::kernels
