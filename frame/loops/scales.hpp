// The powers of two by which a normwise product divides the rows of A and the columns of B.
//
// Its error in a sum is relative to the greatest summand, so a large row would swamp a small one that it is
// added to. Finding the scales takes a pass over A and B, which also finds what only the ordinary method can
// take: NaN, Inf, and numbers near the ends of the range.
#pragma once

#include <bit>
#include <limits>

#include "frame/plan/vector_plan.hpp"
#include "frame/vectors/crew.hpp"
#include "kernels/normwise_kernels.hpp"

namespace pentad::detail {

/// The least and the greatest exponent of some numbers and of 1. It reads bits, and so raises no flag.
template <class Real>
struct exponent_range {
    using limits = std::numeric_limits<Real>;
    using bits = bits_of<Real>;
    static constexpr unsigned fraction_bits = limits::digits - 1;

    int least = 0, greatest = 0;

    static bits magnitude_of(Real x) { return std::bit_cast<bits>(x) << 1U >> 1U; }

    /// Returns the power of two that has this exponent. A zero has none, and gives zero.
    Real take(bits magnitude) {
        if (magnitude == 0) return 0;
        const int exponent = static_cast<int>(magnitude >> fraction_bits) - (limits::max_exponent - 1);
        least = std::min(least, exponent), greatest = std::max(greatest, exponent);
        return std::bit_cast<Real>(magnitude >> fraction_bits << fraction_bits);
    }
};

/// Writes a scale for each row of x, and widens `found` by them.
template <class T>
void find_scales(real_t<T>* scales, exponent_range<real_t<T>>& found, const operand& x,
                 const normwise_method<T>& by, const resources& r, executor* threads) {
    const crew workers(*r.tuning, plan_vectors(capped(x.rows) * capped(x.cols) * x.type.bytes, r), threads);
    workers.for_each_share(x.rows, cache_line, [&](range rows) {
        by.magnitudes(scales + rows.first, x.as<const T>().from(rows.first, 0), rows.size(), x.cols);
    });
    for (index_t i = 0; i < x.rows; ++i) scales[i] = found.take(found.magnitude_of(scales[i]));
}

/// Whether the scales and alpha have a normal product in any order, and no sum of terms can overflow, even
/// when it is added to the largest finite C.
template <class T>
bool stays_in_range(exponent_range<real_t<T>> a, exponent_range<real_t<T>> b, const T& alpha, index_t k) {
    using limits = std::numeric_limits<real_t<T>>;
    exponent_range<real_t<T>> scalar;
    scalar.take(std::max(scalar.magnitude_of(std::real(alpha)), scalar.magnitude_of(std::imag(alpha))));
    // The error bound's G is under 2^12, alpha's parts are under four times its scale, and padding may double
    // k.
    constexpr int growth = 12 + 2 + 1;
    const int sums = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(k))) + growth;
    return a.least + b.least + scalar.least >= limits::min_exponent - 1 &&
           a.greatest + b.greatest + scalar.greatest + sums < limits::max_exponent - limits::digits;
}

}  // namespace pentad::detail
