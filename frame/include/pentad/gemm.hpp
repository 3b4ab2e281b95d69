// The general product. A and B are each a matrix_view or a packed; C is a matrix_view or a fused_view.
//
//     A and B                                C
//     float, double, either complex type     the same
//     bfloat16 or float16                    float, or the same
//     int8_t or uint8_t, in any mix          int32_t, float, int8_t or uint8_t
#pragma once

#include <pentad/explanation.hpp>
#include <pentad/packed.hpp>

namespace pentad {
namespace detail {

template <class Operand>
using scalar_of = scalar_t<typename Operand::value_type>;

template <class A, class B, class C>
operands<element_of<A>, element_of<C>> gather(const A& a, const B& b, const C& c) noexcept {
    return {as_input(a), as_input(b), as_output(c)};
}

template <class In, class Out, class Scalar>
PENTAD_API void multiply(Scalar alpha, const operands<In, Out>& x, Scalar beta, const options& how);

template <class In, class Out>
PENTAD_API explanation explain_product(const operands<In, Out>& x, const options& how);

}  // namespace detail

/// C = alpha A B + beta C.
template <class A, class B, class C>
    requires detail::multipliable<A, B, C>
void gemm(detail::scalar_of<C> alpha, const A& a, const B& b, detail::scalar_of<C> beta, const C& c,
          const options& how = {}) {
    detail::multiply(alpha, detail::gather(a, b, c), beta, how);
}

/// What gemm would do with these operands. Their addresses are not used, and may be null.
template <class A, class B, class C>
    requires detail::multipliable<A, B, C>
explanation explain(const A& a, const B& b, const C& c, const options& how = {}) {
    return detail::explain_product(detail::gather(a, b, c), how);
}

// These refuse the wrong element types, as <pentad/element_types.hpp> explains.

template <class A, class B, class C>
    requires(!detail::multipliable<A, B, C>)
void gemm(detail::product_refusal<C, A, B>, const A&, const B&, detail::ignored_scalar, const C&,
          const options& = {}) {}

/// With no scalar to stand in for, the refusal takes B's place. A right call matches the other overload
/// better.
template <class A, class C>
explanation explain(const A&, detail::product_refusal<C, A>, const C&, const options& = {}) {
    return {};
}

}  // namespace pentad
