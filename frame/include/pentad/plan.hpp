// One shape, planned once and multiplied many times.
#pragma once

#include <pentad/gemm.hpp>

namespace pentad {
namespace detail {

template <class In, class Out>
struct plan_state;

template <class In, class Out>
PENTAD_API std::shared_ptr<const plan_state<In, Out>> plan_product(const operands<In, Out>& x,
                                                                   const options& how);

template <class In, class Out, class Scalar>
PENTAD_API void multiply_planned(const plan_state<In, Out>* state, Scalar alpha, const In* a, const In* b,
                                 Scalar beta, Out* c, status* outcome);

}  // namespace detail

/// Holds the extents, strides, epilogue, packed operand, context and thread count of a product, whose
/// elements are of types A, B and C. It is immutable and cheap to copy, and threads may share it.
template <class A, class B = A, class C = A>
class gemm_plan {
    using in = detail::element_t<A>;
    using out = detail::element_t<C>;

public:
    /// An empty plan, which it is an error to call.
    gemm_plan() = default;

    /// Takes what gemm takes. The addresses in the views are not used, and may be null.
    template <class Left, class Right, class Result>
        requires detail::multipliable<Left, Right, Result> && std::is_same_v<typename Left::value_type, A> &&
                 std::is_same_v<typename Right::value_type, B> &&
                 std::is_same_v<typename Result::value_type, C>
    gemm_plan(const Left& a, const Right& b, const Result& c, const options& how = {})
        : state_(detail::plan_product(detail::gather(a, b, c), how)) {}

    /// Refuses the wrong element types, as <pentad/element_types.hpp> explains.
    template <class Left, class Result>
    gemm_plan(const Left&, detail::product_refusal<Result, Left>, const Result&, const options& = {}) {}

    /// C = alpha A B + beta C, at these addresses. Pass null for a packed operand.
    void operator()(scalar_t<C> alpha, const A* a, const B* b, scalar_t<C> beta, C* c,
                    status* outcome = nullptr) const {
        detail::multiply_planned(state_.get(), alpha, reinterpret_cast<const in*>(a),
                                 reinterpret_cast<const in*>(b), beta, reinterpret_cast<out*>(c), outcome);
    }

private:
    std::shared_ptr<const detail::plan_state<in, out>> state_;
};

template <class Left, class Right, class Result>
gemm_plan(const Left&, const Right&, const Result&, const options& = {})
    -> gemm_plan<typename Left::value_type, typename Right::value_type, typename Result::value_type>;

}  // namespace pentad
