// Vector operations from xsimd, for the instruction sets that it knows.
#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

template <class R, class Arch>
struct xsimd_ops {
    using batch = xsimd::batch<R, Arch>;
    using native = typename batch::register_type;
    using reg = vec<R, batch::size>;

    PENTAD_INLINE static reg load(const R* from) { return unwrap(batch::load_unaligned(from)); }
    PENTAD_INLINE static void store(R* to, reg x) { wrap(x).store_unaligned(to); }
    PENTAD_INLINE static reg broadcast(R x) { return unwrap(batch(x)); }
    PENTAD_INLINE static reg fma(reg a, reg b, reg c) {
        return unwrap(xsimd::fma(wrap(a), wrap(b), wrap(c)));
    }

private:
    PENTAD_INLINE static batch wrap(reg x) { return batch(__builtin_bit_cast(native, x)); }
    PENTAD_INLINE static reg unwrap(batch x) { return __builtin_bit_cast(reg, static_cast<native>(x)); }
};

}  // namespace
}  // namespace pentad::kernels
