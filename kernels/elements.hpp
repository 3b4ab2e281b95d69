// The element types that the engine multiplies.
#pragma once

#include <complex>
#include <cstdint>
#include <type_traits>

#include <pentad/types.hpp>

namespace pentad::detail {

using cfloat = std::complex<float>;
using cdouble = std::complex<double>;
/// Any 8-bit integer. Whether it is signed is a run-time property of each operand.
using int8 = std::int8_t;

template <class T>
inline constexpr bool is_complex = std::is_same_v<T, cfloat> || std::is_same_v<T, cdouble>;

/// The type of the sums, of C, and of alpha and beta.
template <class T>
using sum_t = std::conditional_t<std::is_same_v<T, bfloat16>, float,
                                 std::conditional_t<std::is_same_v<T, int8>, std::int32_t, T>>;

template <class T>
using real_t = std::conditional_t<std::is_same_v<T, cfloat>, float,
                                  std::conditional_t<std::is_same_v<T, cdouble>, double, T>>;

/// Real numbers per element.
template <class T>
inline constexpr int parts = is_complex<T> ? 2 : 1;

/// A matrix whose extents are known from elsewhere. Element (i, j) is data[i * rs + j * cs].
template <class T>
struct strided {
    T* data;
    index_t rs;
    index_t cs;

    [[gnu::always_inline]] T* at(index_t i, index_t j) const { return data + i * rs + j * cs; }
    [[gnu::always_inline]] strided from(index_t i, index_t j) const { return {at(i, j), rs, cs}; }
    [[gnu::always_inline]] strided transposed() const { return {data, cs, rs}; }
};

}  // namespace pentad::detail

/// For explicit instantiations, which no template can write.
#define PENTAD_FOR_EACH_ELEMENT(X) X(float) X(double) X(cfloat) X(cdouble) X(bfloat16) X(int8)
