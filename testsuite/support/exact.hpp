// One element of a result in double-double arithmetic, and how far a computed one may be from it.
#pragma once

#include <cmath>

#include "testsuite/support/reference.hpp"

namespace pentad::test {

inline double norm1(cdouble x) { return std::abs(x.real()) + std::abs(x.imag()); }

inline bool is_finite(cdouble x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }

/// A sum of products to about twice the digits of a double. It uses neither FMA nor long double, which an
/// emulator may do in software.
class long_sum {
public:
    void add_product(double x, double y) {
        const double product = x * y;
        const double x_top = top_half(x), y_top = top_half(y), x_rest = x - x_top, y_rest = y - y_top;
        const double product_error =
            x_top * y_top - product + x_top * y_rest + x_rest * y_top + x_rest * y_rest;
        const double total = high_ + product, absorbed = total - high_;
        low_ += (high_ - (total - absorbed)) + (product - absorbed) + product_error;
        high_ = total;
    }

    void add_product(double x, const long_sum& y) {
        add_product(x, y.high_);
        low_ += x * y.low_;
    }

    /// `high_` alone is the plain sum, so it carries NaN and Inf as the definition does.
    double value() const { return std::isfinite(high_) ? high_ + low_ : high_; }
    double distance_to(double x) const { return std::abs((x - high_) - low_); }

private:
    // Masking, unlike Veltkamp's multiplication, cannot overflow.
    static double top_half(double x) {
        return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & (~std::uint64_t{0} << 27U));
    }

    double high_ = 0, low_ = 0;
};

/// One element of a result, with what its error bound is made of.
struct exact_element {
    long_sum re, im;
    double magnitude = 0;  // the same expression in absolute values
    double gain = 1;       // how much an underflow on the way may be amplified
    index_t terms = 0;

    void add_product(cdouble x, cdouble y, bool is_complex) {
        re.add_product(x.real(), y.real());
        if (is_complex) {
            re.add_product(-x.imag(), y.imag());
            im.add_product(x.real(), y.imag());
            im.add_product(x.imag(), y.real());
        }
        magnitude += norm1(x) * norm1(y);
        ++terms;
    }

    /// Adds `x` as it is: times a complex one, an Inf would turn into NaN.
    void add(cdouble x) {
        re.add_product(1, x.real());
        im.add_product(1, x.imag());
        magnitude += norm1(x);
    }

    void add_scaled(cdouble scalar, const exact_element& x) {
        re.add_product(scalar.real(), x.re);
        im.add_product(scalar.real(), x.im);
        if (scalar.imag() != 0) {
            re.add_product(-scalar.imag(), x.im);
            im.add_product(scalar.imag(), x.re);
        }
        magnitude += norm1(scalar) * x.magnitude;
        gain += norm1(scalar);
        terms += x.terms;
    }

    void add_scaled(cdouble scalar, cdouble x) {
        if (scalar == 0.0) return;
        exact_element alone;
        alone.add(x);
        add_scaled(scalar, alone);
    }

    cdouble value() const { return {re.value(), im.value()}; }
};

double error_bound(const exact_element& x, index_t extra_roundings, const precision& type,
                   const check_options& options = {});

inline bool is_same_value(double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); }

/// Empty if `actual` is within `bound`, or is not finite where the exact value is not.
std::string judge(const exact_element& exact, cdouble actual, double bound, bool is_complex);

}  // namespace pentad::test
