// The element types that the engine multiplies, as C++ types and as values.
//
// Only a kernel touches an element of A or B, so above the kernels a type is a small value, `element_type`,
// and checks, plans and packing loops are compiled once. `with_sum_type` turns the type of the sums back into
// a C++ type, for the loops that hold them. The price is a multiplication by `bytes` in each address.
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

template <class T>
inline constexpr bool is_16_bit_float = std::is_same_v<T, bfloat16> || std::is_same_v<T, float16>;

/// The type of the sums in a product of two matrices of T.
template <class T>
using sum_t = std::conditional_t<is_16_bit_float<T>, float,
                                 std::conditional_t<std::is_same_v<T, int8>, std::int32_t, T>>;

template <class T>
using real_t = std::conditional_t<std::is_same_v<T, cfloat>, float,
                                  std::conditional_t<std::is_same_v<T, cdouble>, double, T>>;

template <class R>
using bits_of = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;

/// Real numbers per element.
template <class T>
inline constexpr int parts = is_complex<T> ? 2 : 1;

struct element_type {
    std::uint8_t id = 0;
    std::uint8_t bytes = 0;
    std::uint8_t parts = 1;
    bool is_integer = false;

    [[gnu::always_inline]] friend constexpr bool operator==(element_type x, element_type y) {
        return x.id == y.id;
    }
};

/// A new type specialises this with an id of its own.
template <class T>
inline constexpr element_type type_of = T::is_not_an_element_type;

// clang-format off
template <> inline constexpr element_type type_of<float>{0, 4};
template <> inline constexpr element_type type_of<double>{1, 8};
template <> inline constexpr element_type type_of<cfloat>{2, 8, 2};
template <> inline constexpr element_type type_of<cdouble>{3, 16, 2};
template <> inline constexpr element_type type_of<bfloat16>{4, 2};
template <> inline constexpr element_type type_of<int8>{5, 1, 1, true};
template <> inline constexpr element_type type_of<float16>{6, 2};
template <> inline constexpr element_type type_of<std::int32_t>{7, 4, 1, true};
// clang-format on

inline constexpr int builtin_types = 8;

/// A type that the public interface multiplies, with its names in settings and in the call log.
struct input_type {
    element_type type;
    const char* label;
    const char* blas_prefix;
};

/// In the order of their ids.
inline constexpr input_type input_types[] = {{type_of<float>, "s", "s"},        {type_of<double>, "d", "d"},
                                             {type_of<cfloat>, "c", "c"},       {type_of<cdouble>, "z", "z"},
                                             {type_of<bfloat16>, "bf16", "sb"}, {type_of<int8>, "i8", "i8"},
                                             {type_of<float16>, "f16", "sh"}};

/// Calls function(T{}) for one of the four types that BLAS has every operation for.
template <class Function>
[[gnu::always_inline]] inline auto with_blas_type(element_type type, const Function& function) {
    if (type == type_of<float>) return function(float{});
    if (type == type_of<double>) return function(double{});
    return type == type_of<cfloat> ? function(cfloat{}) : function(cdouble{});
}

/// Calls function(Sum{}) for any type that sums may have.
template <class Function>
[[gnu::always_inline]] inline auto with_sum_type(element_type type, const Function& function) {
    return type.is_integer ? function(std::int32_t{}) : with_blas_type(type, function);
}

/// Alpha or beta, of any type. It is copied and not converted, which could round or raise a flag.
class any_scalar {
public:
    template <class T>
    [[gnu::always_inline]] any_scalar(T value) : is_zero(value == T{}), is_one(value == T{1}) {
        __builtin_memcpy(bytes_, &value, sizeof value);
    }

    template <class T>
    [[gnu::always_inline]] T as() const {
        T value;
        __builtin_memcpy(static_cast<void*>(&value), bytes_, sizeof value);
        return value;
    }

    bool is_zero, is_one;

private:
    alignas(8) unsigned char bytes_[sizeof(cdouble)] = {};
};

/// A matrix whose extents are known from elsewhere. Element (i, j) is data[i * rs + j * cs]. T may be void.
template <class T>
struct strided {
    T* data;
    index_t rs;
    index_t cs;

    [[gnu::always_inline]] T* at(index_t i, index_t j) const { return data + i * rs + j * cs; }
    [[gnu::always_inline]] strided from(index_t i, index_t j) const { return {at(i, j), rs, cs}; }
    [[gnu::always_inline]] strided transposed() const { return {data, cs, rs}; }
    [[gnu::always_inline]] strided<const void> untyped() const { return {data, rs, cs}; }

    template <class Element>
    [[gnu::always_inline]] strided<Element> as() const {
        return {static_cast<Element*>(data), rs, cs};
    }
};

}  // namespace pentad::detail

/// For explicit instantiations, which no template can write.
#define PENTAD_FOR_EACH_BLAS_TYPE(X) X(float) X(double) X(std::complex<float>) X(std::complex<double>)
#define PENTAD_FOR_EACH_SUM_TYPE(X) PENTAD_FOR_EACH_BLAS_TYPE(X) X(std::int32_t)
