// Operands that are packed once and multiplied many times.
#pragma once

#include <pentad/operands.hpp>

namespace pentad {

enum class side { left, right };

namespace detail {

/// Marks the 0 x 0 view of a `packed` that once had a size, so that an error can say what became of it.
inline constexpr index_t stride_of_lost_matrix = INT64_MIN;

template <class T>
PENTAD_API std::shared_ptr<const packed_state> pack(const input<T>& x, pentad::side place,
                                                    const options& how);

}  // namespace detail

/// A matrix in the layout of one config's kernel. It owns its memory and is immutable; copies and threads
/// share it. By default it is 0 x 0.
template <class T>
class packed {
public:
    using value_type = T;

    packed() = default;
    packed(const matrix_view<const T>& x, side place, const options& how = {})
        : state_(detail::pack(detail::as_input(x), place, how)), shape_(x) {
        static_assert(detail::product_input<T>,
                      "the element type is not supported: pack what gemm can multiply");
        shape_.data = nullptr;
    }

    index_t rows() const noexcept { return state_ ? shape_.rows : 0; }
    index_t cols() const noexcept { return state_ ? shape_.cols : 0; }

private:
    friend auto as_input(const packed& x) noexcept {
        auto erased = detail::as_input(x.state_ ? x.shape_ : matrix_view<const T>{});
        if (!x.state_ && (x.shape_.rows != 0 || x.shape_.cols != 0))
            erased.view.row_stride = detail::stride_of_lost_matrix;
        erased.packed = x.state_.get();
        return erased;
    }

    std::shared_ptr<const detail::packed_state> state_;
    matrix_view<const T> shape_;
};

namespace detail {

template <class T>
struct declared_element<packed<T>> : std::type_identity<T> {};

/// A refusal, as in <pentad/element_types.hpp>, that only a view converts to.
struct packed_element_type_is_not_supported {
    template <class T>
    packed_element_type_is_not_supported(const matrix_view<T>&) = delete;
};

}  // namespace detail

/// Packs the A of A B.
template <class T>
    requires detail::input_element<detail::element_of<matrix_view<T>>>
packed<std::remove_const_t<T>> pack_left(const matrix_view<T>& a, const options& how = {}) {
    return {a, side::left, how};
}

/// Packs the B of A B.
template <class T>
    requires detail::input_element<detail::element_of<matrix_view<T>>>
packed<std::remove_const_t<T>> pack_right(const matrix_view<T>& b, const options& how = {}) {
    return {b, side::right, how};
}

// These refuse the wrong element types.
void pack_left(detail::packed_element_type_is_not_supported, const options& = {});
void pack_right(detail::packed_element_type_is_not_supported, const options& = {});

}  // namespace pentad
