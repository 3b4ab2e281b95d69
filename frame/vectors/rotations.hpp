// Constructs plane rotations: BLAS's rotg and rotmg.
//
// The formulas multiply up to four inputs together. They need no scaling, as they run in a type whose
// exponent has room for that: double where it will do, and long double otherwise.
#pragma once

#include <cmath>
#include <complex>
#include <limits>

#include "kernels/elements.hpp"

namespace pentad::detail {
namespace rotations {

static_assert(std::numeric_limits<long double>::max_exponent >=
              8 * std::numeric_limits<double>::max_exponent);

/// Whether products and quotients of a few such numbers are normal doubles. Every finite float passes.
inline bool is_moderate(double x) noexcept {
    return x == 0 || (std::isgreater(std::abs(x), 0x1p-150) && std::isless(std::abs(x), 0x1p150));
}

template <class... R>
bool are_moderate(R... x) noexcept {
    return (is_moderate(x) && ...);
}

template <class Wide, class R>
void make_real(R* a, R* b, R* c, R* s) noexcept {
    const Wide x = *a, y = *b;
    const bool a_leads = std::isgreater(std::abs(x), std::abs(y));
    const Wide r = std::copysign(std::sqrt(x * x + y * y), a_leads ? x : y);
    const R cosine = static_cast<R>(x / r), sine = static_cast<R>(y / r);
    *a = static_cast<R>(r);
    *b = a_leads ? sine : cosine == 0 ? 1 : 1 / cosine;  // one number from which both can be recovered
    *c = cosine;
    *s = sine;
}

/// With h = sqrt(|a|^2 + |b|^2): c = |a| / h, s = conj(b) a / (|a| h) and r = a h / |a|.
template <class Wide, class R>
void make_complex(std::complex<R>* a, std::complex<R> b, R* c, std::complex<R>* s) noexcept {
    const auto narrow = [](Wide re, Wide im) { return std::complex(static_cast<R>(re), static_cast<R>(im)); };
    const Wide a_re = a->real(), a_im = a->imag(), b_re = b.real(), b_im = b.imag();
    const Wide aa = a_re * a_re + a_im * a_im, hh = aa + (b_re * b_re + b_im * b_im);
    // There is no angle to an infinite point: the reference gives NaN, but for the length along an axis.
    const Wide divisor = std::isfinite(hh) ? hh : std::numeric_limits<Wide>::quiet_NaN();
    if (aa == 0) {
        const Wide h = std::sqrt(divisor);
        *a = narrow(b_re == 0 || b_im == 0 ? std::abs(b_re + b_im) : h, 0);
        *c = 0;
        *s = narrow(b_re / h, -b_im / h);
        return;
    }
    const Wide ah = std::sqrt(aa * divisor), re = a_re / ah, im = a_im / ah;
    *a = narrow(re * hh, im * hh);
    *c = static_cast<R>(aa / ah);
    *s = narrow(b_re * re + b_im * im, b_re * im - b_im * re);
}

/// Brings a weight between 2^-24 and 2^24 by powers of 2^24, and returns what its row of H must be multiplied
/// by. Zero, Inf and NaN stay as they are.
template <class Wide>
Wide rescale(Wide& weight) noexcept {
    constexpr Wide step = 0x1p12, limit = step * step;
    Wide factor = 1;
    if (weight == 0 || !std::isfinite(weight)) return factor;
    for (; std::abs(weight) <= 1 / limit; factor /= step) weight *= limit;
    for (; std::abs(weight) >= limit; factor *= step) weight /= limit;
    return factor;
}

template <class Wide, class R>
void make_modified(R* d1, R* d2, R* x1, R y1, R* param) noexcept {
    const Wide x = *x1, y = y1, weight_x = *d1, weight_y = *d2;
    const Wide wx = weight_x * x, wy = weight_y * y;
    const bool negative = std::isless(weight_x, Wide{0});
    if (!negative && wy == 0) {
        param[0] = -2;  // H is the identity
        return;
    }
    const auto refuse = [&] {
        param[0] = -1;
        *d1 = *d2 = *x1 = param[1] = param[2] = param[3] = param[4] = 0;
    };
    if (negative) return refuse();

    // H is [1, wy / wx; -y / x, 1] if x leads, and otherwise [wx / wy, 1; -1, x / y].
    const bool x_leads = std::isgreater(std::abs(wx * x), std::abs(wy * y));
    const Wide upper = x_leads ? wy / wx : wx / wy, lower = x_leads ? -y / x : x / y;
    const Wide determinant = x_leads ? 1 - upper * lower : 1 + upper * lower;
    if (x_leads ? !std::isgreater(determinant, Wide{0}) : std::isless(wy * y, Wide{0})) return refuse();

    Wide first = (x_leads ? weight_x : weight_y) / determinant;
    Wide second = (x_leads ? weight_y : weight_x) / determinant;
    const Wide top = rescale(first), bottom = rescale(second);
    *d1 = static_cast<R>(first);
    *d2 = static_cast<R>(second);
    *x1 = static_cast<R>((x_leads ? x : y) * determinant * top);

    // The entries that the flag implies are left unwritten.
    const bool whole = top != 1 || bottom != 1;
    param[0] = whole ? -1 : x_leads ? 0 : 1;
    param[x_leads ? 3 : 1] = static_cast<R>(upper * top);
    param[x_leads ? 2 : 4] = static_cast<R>(lower * bottom);
    if (!whole) return;
    param[x_leads ? 1 : 3] = static_cast<R>(top);
    param[x_leads ? 4 : 2] = static_cast<R>(x_leads ? bottom : -bottom);
}

}  // namespace rotations

/// The rotation [c, s; -conj(s), c] that takes (a, b) to (r, 0). r replaces a. A real b is replaced by BLAS's
/// z, and a complex one is not written.
template <class T>
void make_rotation(T* a, T* b, real_t<T>* c, T* s) noexcept {
    if (*b == T{}) {
        *c = 1;
        *s = 0;
        if constexpr (!is_complex<T>) *b = 0;
    } else if constexpr (is_complex<T>) {
        if (rotations::are_moderate(a->real(), a->imag(), b->real(), b->imag()))
            rotations::make_complex<double>(a, *b, c, s);
        else rotations::make_complex<long double>(a, *b, c, s);
    } else if (*a == 0) {
        *a = *b;
        *c = 0;
        *s = *b = 1;
    } else if (rotations::are_moderate(*a, *b)) {
        rotations::make_real<double>(a, b, c, s);
    } else {
        rotations::make_real<long double>(a, b, c, s);
    }
}

/// The matrix H that takes (x1, y1) to (x1', 0), with new weights such that H' diag(d1', d2') H = diag(d1,
/// d2). param receives a flag, and then H by columns. With no such H, it and d1, d2 and x1 become zero.
template <class R>
void make_modified_rotation(R* d1, R* d2, R* x1, R y1, R* param) noexcept {
    if (rotations::are_moderate(*d1, *d2, *x1, y1)) rotations::make_modified<double>(d1, d2, x1, y1, param);
    else rotations::make_modified<long double>(d1, d2, x1, y1, param);
}

}  // namespace pentad::detail
