// How the headers hand the operands of a product to the library. Nothing here is for programs to name.
#pragma once

#include <pentad/element_types.hpp>
#include <pentad/epilogue.hpp>

namespace pentad::detail {

struct packed_state;

template <class Operand>
using element_of = element_t<typename Operand::value_type>;

template <class A, class B, class C>
concept multipliable =
    std::is_same_v<element_of<A>, element_of<B>> && product_types<element_of<A>, element_of<C>>;

/// The element of one of Pentad's operands, with its const. Any other type has none, and gets no refusal.
template <class Operand>
struct declared_element {};
template <class T>
struct declared_element<matrix_view<T>> : std::type_identity<T> {};
template <class T>
struct declared_element<fused_view<T>> : std::type_identity<T> {};

template <class T>
concept product_input = input_element<element_t<std::remove_const_t<T>>>;

template <class T>
concept product_output = product_input<T> || std::is_same_v<const T, const std::int32_t>;

template <class C, class... Inputs>
using product_refusal =
    refusal<typename declared_element<C>::type, (product_output<typename declared_element<C>::type> && ... &&
                                                 product_input<typename declared_element<Inputs>::type>)>;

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

template <class T, class Element = element_of<matrix_view<T>>>
output<Element> as_output(const matrix_view<T>& x) noexcept {
    static_assert(!std::is_const_v<T>, "the output must not be const");
    if constexpr (std::is_const_v<T>) return {};  // or more errors would follow that one
    else return {view_cast<Element>(x), nullptr, std::is_unsigned_v<T>};
}

template <class T>
output<element_t<T>> as_output(const fused_view<T>& x) noexcept {
    return {as_output(x.matrix).view, &x.steps, std::is_unsigned_v<T>};
}

}  // namespace pentad::detail
