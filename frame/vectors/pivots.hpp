// Division by the complex diagonal of a triangle, for trsv and trsm.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/tile_arguments.hpp"

namespace pentad::detail {

/// Scaled first, because |d|^2 overflows or vanishes long before d does.
template <class T>
pivot<T> invert(T d) {
    using real = real_t<T>;
    using limits = std::numeric_limits<real>;
    const real size = std::max(std::abs(d.real()), std::abs(d.imag()));
    constexpr real safe = 1 << 30;
    real scale = 1;
    if (std::isfinite(size) && size != 0 && (size > safe || size < 1 / safe)) {
        scale = std::ldexp(real{1},
                           std::clamp(-std::ilogb(size) - 1, limits::min_exponent, limits::max_exponent - 1));
        d *= scale;
    }
    if (d.imag() == 0) return {scale, {1 / d.real(), 0}};
    if (std::isinf(size)) return {scale, T{}};
    const real norm = d.real() * d.real() + d.imag() * d.imag();
    return {scale, {d.real() / norm, -d.imag() / norm}};
}

}  // namespace pentad::detail
