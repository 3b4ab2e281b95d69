// Numbers as they appear in failure messages.
#pragma once

#include <array>
#include <cstdio>
#include <string>

#include "kernels/elements.hpp"

namespace pentad::test {

/// With enough digits to tell any two doubles apart.
inline std::string number_text(detail::cdouble x) {
    std::array<char, 64> text = {};
    const int length = x.imag() == 0 && !std::signbit(x.imag())
                           ? std::snprintf(text.data(), text.size(), "%.17g", x.real())
                           : std::snprintf(text.data(), text.size(), "%.17g%+.17gi", x.real(), x.imag());
    return {text.data(), static_cast<std::size_t>(length)};
}

inline std::string element_text(index_t i, index_t j) {
    return "element (" + std::to_string(i) + ", " + std::to_string(j) + ")";
}

}  // namespace pentad::test
