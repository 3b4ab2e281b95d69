// The terms of Strassen's algorithm, and of a complex product in three real ones.
#pragma once

#include <array>

#include "kernels/normwise_kernels.hpp"

namespace pentad::detail {

/// The sign of each quarter of a matrix: top left, top right, bottom left, bottom right.
using quarters = std::array<int, 4>;

struct strassen_term {
    quarters a, b, c;
};

// clang-format off
inline constexpr strassen_term strassen_terms[] = {
    {{ 1, 0, 0,  1}, { 1, 0, 0,  1}, { 1, 0, 0,  1}},
    {{ 0, 0, 1,  1}, { 1, 0, 0,  0}, { 0, 0, 1, -1}},
    {{ 1, 0, 0,  0}, { 0, 1, 0, -1}, { 0, 1, 0,  1}},
    {{ 0, 0, 0,  1}, {-1, 0, 1,  0}, { 1, 0, 1,  0}},
    {{ 1, 1, 0,  0}, { 0, 0, 0,  1}, {-1, 1, 0,  0}},
    {{-1, 0, 1,  0}, { 1, 1, 0,  0}, { 0, 0, 0,  1}},
    {{ 0, 1, 0, -1}, { 0, 0, 1,  1}, { 1, 0, 0,  0}},
};
// clang-format on

/// The sign of block (i, j) of one matrix in a term, or zero. The term's number has a digit for each level.
constexpr int sign_in_term(quarters strassen_term::* matrix, index_t term, index_t i, index_t j,
                           index_t parts) {
    constexpr index_t base = std::size(strassen_terms);
    int sign = 1;
    for (; parts > 1; parts /= 2, term /= base, i /= 2, j /= 2)
        sign *= (strassen_terms[term % base].*matrix)[i % 2 * 2 + j % 2];
    return sign;
}

/// How much of an element's real part a term takes, and how much of its imaginary part; and how much of the
/// product goes to each part of C.
struct complex_term {
    int of_real, of_imaginary, to_real, to_imaginary;
};

/// (a + i b) (c + i d) = (1 - i) a c + (-1 - i) b d + i (a + b) (c + d)
inline constexpr complex_term complex_terms[] = {{1, 0, 1, -1}, {0, 1, -1, -1}, {1, 1, 0, 1}};

}  // namespace pentad::detail
