// Which element types go together, and what the compiler says when they do not. Nothing here is for programs
// to name.
//
// A call with the wrong types would get pages of failed candidates. So each operation has one more overload,
// which only such a call selects, and which cannot be called: one argument would have to convert to a
// "refusal", a class whose constructor is deleted and whose name is the message. Unlike a static_assert or
// the attribute `unavailable`, that leaves `requires { gemm(...) }` false. The price is a message without
// spaces. The few wrong calls for which that expression is true keep its answer, and use a static_assert.
#pragma once

#include <type_traits>

#include <pentad/needs_cxx20.hpp>
#include <pentad/types.hpp>

namespace pentad::detail {

/// Signed and unsigned bytes share their entry points.
template <class T>
using element_t = std::conditional_t<std::is_same_v<T, std::uint8_t>, std::int8_t, T>;

template <class T, class... Types>
inline constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

template <class T>
concept blas_element = is_one_of<T, float, double, std::complex<float>, std::complex<double>>;

template <class T>
concept input_element = blas_element<T> || is_one_of<T, bfloat16, float16, std::int8_t>;

template <class In, class Out>
concept product_types = (blas_element<In> && std::is_same_v<In, Out>) ||
                        (is_one_of<In, bfloat16, float16> && is_one_of<Out, float, In>) ||
                        (std::is_same_v<In, std::int8_t> && is_one_of<Out, std::int32_t, float, std::int8_t>);

struct element_types_do_not_match {
    element_types_do_not_match(const auto&) = delete;
};

struct element_type_is_not_supported {
    element_type_is_not_supported(const auto&) = delete;
};

struct output_must_not_be_const {
    output_must_not_be_const(const auto&) = delete;
};

/// The beta of a refused call.
struct ignored_scalar {
    ignored_scalar(const auto&) noexcept {}
};

/// The refusal for a call that is known to be wrong, and whose output has elements of type C.
template <class C, bool IsSupported>
using refusal = std::conditional_t<
    !IsSupported, element_type_is_not_supported,
    std::conditional_t<std::is_const_v<C>, output_must_not_be_const, element_types_do_not_match>>;

template <class C, class... Inputs>
using blas_refusal =
    refusal<C, (blas_element<std::remove_const_t<C>> && ... && blas_element<std::remove_const_t<Inputs>>)>;

/// The body of an overload that a `requires` expression accepts, though T cannot be its output's element.
template <class T>
void refuse_blas_element() {
    static_assert(blas_element<std::remove_const_t<T>>,
                  "the element type is not supported: use float, double or std::complex of either");
    static_assert(!blas_element<std::remove_const_t<T>> || !std::is_const_v<T>,
                  "the output must not be const");
}

}  // namespace pentad::detail
