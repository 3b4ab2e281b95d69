// The compiler's own vectors, at any width, on any CPU.
#pragma once

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

/// With `Fused`, a multiply-add rounds once, through the C library where the CPU cannot. That is far slower.
template <int Bytes = 16, int Registers = 16, bool Fused = false>
struct portable {
    static constexpr cpu_features needs = cpu_features::none;
    static constexpr int bytes = Bytes;
    static constexpr int registers = Registers;
    static constexpr bool fused = Fused;
    static constexpr bool fma_by_lane = false;

    template <class R, int Width>
    struct ops {
        using reg = vec<R, Width>;

        static reg load(const R* from) { return read_as<reg>(from); }
        static void store(R* to, reg x) { __builtin_memcpy(to, &x, sizeof x); }
        static reg broadcast(R x) { return repeat(x, std::make_integer_sequence<int, Width>{}); }

        static reg fma(reg a, reg b, reg c) {
            if constexpr (Fused) {
                return rounded_once(a, b, c);
            } else {
                return a * b + c;
            }
        }

        static reg widen(const bfloat16* from) {
            using words = vec<std::uint32_t, Width>;
            return __builtin_bit_cast(
                reg, __builtin_convertvector(read_as<vec<std::uint16_t, Width>>(from), words) << 16U);
        }

        static reg widen(const float16* from) {
            using words = vec<std::uint32_t, Width>;
            using integers = vec<std::int32_t, Width>;
            const auto bits = __builtin_convertvector(read_as<vec<std::uint16_t, Width>>(from), words);
            const auto size = integers(bits & 0x7fffU);
            const auto subnormal = integers(__builtin_convertvector(size, reg) * 0x1p-24F);
            const integers normal = (size << 13) + (size >= 0x7c00 ? integers{} + (224 << 23) : 112 << 23);
            return reg(words(size < 0x400 ? subnormal : normal) | (bits & 0x8000U) << 16U);
        }

    private:
        template <int... I>
        static reg repeat(R x, std::integer_sequence<int, I...> /*lanes*/) {
            return reg{(static_cast<void>(I), x)...};
        }

        [[gnu::noinline]] static reg rounded_once(reg a, reg b, reg c) {
            for (int i = 0; i < Width; ++i) {
                if constexpr (sizeof(R) == 4) {
                    c[i] = __builtin_fmaf(a[i], b[i], c[i]);
                } else {
                    c[i] = __builtin_fma(a[i], b[i], c[i]);
                }
            }
            return c;
        }
    };
};

}  // namespace
}  // namespace pentad::kernels
