// The numbers that a scenario multiplies.
#pragma once

#include "testsuite/loops/harness/scenario.hpp"

namespace pentad::test {

/// For trmm and trsm, X is C and T is B. Whatever must not be read holds poison.
enum class role : std::uint8_t { a, b, c };

/// `item` tells the problems of a batch apart.
template <class T>
dense<T> values_of(const scenario& s, role operand, index_t item = 0);

template <class T>
T value_of(scalar x) {
    using real = detail::real_t<T>;
    if constexpr (detail::is_complex<T>) {
        if (x == scalar::imaginary) return {0, static_cast<real>(-0.9)};
        if (x == scalar::general) return {static_cast<real>(-0.7), static_cast<real>(0.3)};
    }
    if (x == scalar::zero) return 0;
    return static_cast<real>(x == scalar::one ? 1 : x == scalar::minus_one ? -1 : 1.3);
}

template <class T>
bool has_nan(const dense<T>& x, part region = part::whole) {
    for (index_t j = 0; j < x.n; ++j)
        for (index_t i = 0; i < x.m; ++i)
            if (in_part(region, i, j) && (std::isnan(std::real(x(i, j))) || std::isnan(std::imag(x(i, j)))))
                return true;
    return false;
}

/// Judges the floating-point flags that a call raised. Invalid is due exactly when the call made a NaN.
std::string check_flags(const scenario& s, int raised, bool result_has_nan);

}  // namespace pentad::test
