// How the headers hand the operands of a product to the library. Nothing here is for programs to name.
#pragma once

#include <pentad/epilogue.hpp>

namespace pentad::detail {

struct packed_state;

/// Signed and unsigned bytes share their entry points.
template <class T>
using element_t = std::conditional_t<std::is_same_v<T, std::uint8_t>, std::int8_t, T>;

template <class Operand>
using element_of = element_t<typename Operand::value_type>;

template <class T, class... Types>
inline constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

template <class T>
concept blas_element = is_one_of<T, float, double, std::complex<float>, std::complex<double>>;

template <class T>
concept input_element = blas_element<T> || is_one_of<T, bfloat16, std::int8_t>;

template <class In, class Out>
concept product_types = (blas_element<In> && std::is_same_v<In, Out>) ||
                        (std::is_same_v<In, bfloat16> && std::is_same_v<Out, float>) ||
                        (std::is_same_v<In, std::int8_t> && is_one_of<Out, std::int32_t, float, std::int8_t>);

template <class A, class B, class C>
concept multipliable =
    std::is_same_v<element_of<A>, element_of<B>> && product_types<element_of<A>, element_of<C>>;

template <class T>
struct input {
    matrix_view<const T> view;
    const packed_state* packed = nullptr;  // stands in for the view's data
    bool is_unsigned = false;
};

template <class T>
struct output {
    matrix_view<T> view;
    const pentad::epilogue<scalar_t<T>>* steps = nullptr;
    bool is_unsigned = false;
};

template <class In, class Out>
struct operands {
    input<In> a, b;
    output<Out> c;
};

template <class To, class From>
matrix_view<To> view_cast(const matrix_view<From>& x) noexcept {
    return {
        reinterpret_cast<To*>(x.data), x.rows, x.cols, x.row_stride, x.col_stride, x.conjugate, x.zero_point};
}

template <class T, class Element = element_of<matrix_view<T>>>
input<Element> as_input(const matrix_view<T>& x) noexcept {
    return {view_cast<const Element>(x), nullptr, std::is_unsigned_v<T>};
}

template <class T>
output<element_t<T>> as_output(const matrix_view<T>& x) noexcept {
    static_assert(!std::is_const_v<T>, "C must be a view of elements that are not const");
    return {view_cast<element_t<T>>(x), nullptr, std::is_unsigned_v<T>};
}

template <class T>
output<element_t<T>> as_output(const fused_view<T>& x) noexcept {
    return {as_output(x.matrix).view, &x.steps, std::is_unsigned_v<T>};
}

}  // namespace pentad::detail
