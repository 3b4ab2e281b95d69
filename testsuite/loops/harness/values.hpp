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
    // Constants, since a conversion at run time would follow the rounding mode.
    using real = detail::real_t<T>;
    constexpr real large = real{13} / 10, middling = real{-7} / 10, small = real{3} / 10;
    if constexpr (detail::is_complex<T>) {
        if (x == scalar::imaginary) return {0, middling};
        if (x == scalar::general) return {middling, small};
    }
    if (x == scalar::zero) return 0;
    return x == scalar::one ? 1 : x == scalar::minus_one ? -1 : large;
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
