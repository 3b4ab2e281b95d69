// Many products of one shape in one call.
#pragma once

#include <pentad/gemm.hpp>

namespace pentad {
namespace detail {

/// Where the items of one operand are.
struct spacing {
    index_t stride = 0;
    const void* pointers = nullptr;  // an array of pointers to elements
    index_t pointer_count = -1;      // negative when the items are strided
};

struct batch_spacing {
    index_t count;
    spacing a, b, c;
};

template <class In, class Out, class Scalar>
PENTAD_API void multiply_batch(const batch_spacing& items, Scalar alpha, const operands<In, Out>& x,
                               Scalar beta, const options& how);

}  // namespace detail

/// The matrices that one operand of a batch runs through. Make it with `batched`.
template <class View>
struct batch_view {
    using value_type = typename View::value_type;

    View first;
    detail::spacing items;
};

/// Item i begins i * stride elements after `first`. A stride of zero shares an input.
template <class T>
constexpr batch_view<matrix_view<T>> batched(const matrix_view<T>& first, index_t stride) noexcept {
    return {first, {.stride = stride}};
}

/// Item i begins at pointers[i]. The address in `shape` is not used, and the pointers are not copied.
template <class T>
constexpr batch_view<matrix_view<T>> batched(const matrix_view<T>& shape,
                                             std::type_identity_t<std::span<T* const>> pointers) noexcept {
    return {shape, {.pointers = pointers.data(), .pointer_count = static_cast<index_t>(pointers.size())}};
}

/// The same epilogue for every item.
template <class T>
batch_view<fused_view<T>> fused(const batch_view<matrix_view<T>>& c, epilogue<scalar_t<T>> steps) {
    return {fused(c.first, std::move(steps)), c.items};
}

namespace detail {

template <class View>
struct declared_element<batch_view<View>> : declared_element<View> {};

/// An operand that is not batched is shared by all the items.
template <class View>
struct items_of {
    const View& first;
    spacing items = {};
    explicit items_of(const View& shared) noexcept : first(shared) {}
    explicit items_of(const batch_view<View>& each) noexcept : first(each.first), items(each.items) {}
};

}  // namespace detail

/// C[i] = alpha A[i] B[i] + beta C[i] for each i below `count`. A view or a packed operand that is not
/// `batched` is shared by all the items.
template <class A, class B, class C>
    requires detail::multipliable<A, B, C>
void gemm_batch(index_t count, detail::scalar_of<C> alpha, const A& a, const B& b, detail::scalar_of<C> beta,
                const batch_view<C>& c, const options& how = {}) {
    const detail::items_of left(a);
    const detail::items_of right(b);
    detail::multiply_batch({count, left.items, right.items, c.items}, alpha,
                           detail::gather(left.first, right.first, c.first), beta, how);
}

/// Refuses the wrong element types, as <pentad/element_types.hpp> explains.
template <class A, class B, class C>
    requires(!detail::multipliable<A, B, C>)
void gemm_batch(index_t, detail::product_refusal<C, A, B>, const A&, const B&, detail::ignored_scalar,
                const batch_view<C>&, const options& = {}) {}

}  // namespace pentad
