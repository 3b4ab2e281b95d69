// Matrices as plain values, with no layout: what the references take.
#pragma once

#include <bit>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "kernels/operand.hpp"
#include "testsuite/support/random.hpp"

namespace pentad::test {

using detail::part;

template <class T>
struct dense {
    index_t m = 0, n = 0;
    std::vector<T> values;  // column by column

    dense() = default;
    dense(index_t rows, index_t cols, T value = {})
        : m(rows), n(cols), values(static_cast<std::size_t>(rows * cols), value) {}

    T& operator()(index_t i, index_t j) { return values.data()[i + j * m]; }
    const T& operator()(index_t i, index_t j) const { return values.data()[i + j * m]; }
};

/// The m x n matrix of element(i, j).
template <class T, class Element>
dense<T> tabulate(index_t m, index_t n, const Element& element) {
    dense<T> result(m, n);
    for (index_t j = 0; j < n; ++j)
        for (index_t i = 0; i < m; ++i) result(i, j) = element(i, j);
    return result;
}

template <class T>
dense<T> random_dense(index_t m, index_t n, random_source& random) {
    return tabulate<T>(m, n, [&](index_t, index_t) { return random.value<T>(); });
}

constexpr bool in_part(part region, index_t i, index_t j) {
    return region == part::whole || (region == part::lower ? i >= j : i <= j);
}

template <class T>
T conjugate(T x) {
    if constexpr (detail::is_complex<T>) return std::conj(x);
    else return x;
}

/// A signalling NaN: any arithmetic on it raises the invalid flag and spoils the result. Integers get a
/// pattern.
template <class T>
T poison() {
    if constexpr (detail::is_complex<T>) return {poison<detail::real_t<T>>(), poison<detail::real_t<T>>()};
    else if constexpr (std::is_same_v<T, bfloat16>) return {0x7fa5};
    else if constexpr (std::is_same_v<T, float16>) return {0x7ca5};
    else if constexpr (std::is_integral_v<T>) return static_cast<T>(0x5a5a5a5a);
    else return std::numeric_limits<T>::signaling_NaN();
}

template <class T>
dense<T> transposed(const dense<T>& a) {
    return tabulate<T>(a.n, a.m, [&](index_t i, index_t j) { return a(j, i); });
}

template <class T>
dense<T> conjugated(const dense<T>& a, bool conjugates = true) {
    return tabulate<T>(a.m, a.n,
                       [&](index_t i, index_t j) { return conjugates ? conjugate(a(i, j)) : a(i, j); });
}

/// The whole of a symmetric or Hermitian matrix, from its stored triangle.
template <class T>
dense<T> mirrored(const dense<T>& a, part stored, bool hermitian) {
    return tabulate<T>(a.m, a.n, [&](index_t i, index_t j) -> T {
        if constexpr (detail::is_complex<T>)
            if (hermitian && i == j) return a(i, i).real();
        if (in_part(stored, i, j)) return a(i, j);
        return hermitian ? conjugate(a(j, i)) : a(j, i);
    });
}

inline dense<float> widened(const dense<bfloat16>& a) {
    return tabulate<float>(a.m, a.n, [&](index_t i, index_t j) {
        return std::bit_cast<float>(std::uint32_t{a(i, j).bits} << 16U);
    });
}

inline dense<float> widened(const dense<float16>& a) {
    return tabulate<float>(a.m, a.n, [&](index_t i, index_t j) { return from_float16(a(i, j)); });
}

/// A well-conditioned triangle, with poison wherever it must not be read.
template <class T>
dense<T> random_triangle(index_t n, part stored, bool unit_diagonal, random_source& random) {
    using real = detail::real_t<T>;
    return tabulate<T>(n, n, [&](index_t i, index_t j) -> T {
        if (!in_part(stored, i, j) || (i == j && unit_diagonal)) return poison<T>();
        return i == j ? random.value<T>() + random.pick<real>({-2, 2})
                      : random.value<T>() / static_cast<real>(n);
    });
}

}  // namespace pentad::test
