// Views of matrices and vectors that the program owns. Layout and transposition are strides, not flags.
#pragma once

#include <array>
#include <type_traits>

#include <pentad/needs_cxx20.hpp>
#include <pentad/types.hpp>

namespace pentad {

/// Element i is data[i * stride], whatever the sign of the stride. That of an input may be zero.
template <class T>
struct vector_view {
    using value_type = std::remove_const_t<T>;

    T* data = nullptr;
    index_t size = 0;
    index_t stride = 1;
    bool conjugate = false;  ///< complex inputs: each element stands for its conjugate

    /// The element as it is stored.
    constexpr T& operator[](index_t i) const noexcept { return data[i * stride]; }

    constexpr vector_view slice(index_t first, index_t count) const noexcept {
        return {data + first * stride, count, stride, conjugate};
    }

    template <class Const, class = std::enable_if_t<std::is_same_v<Const, const T> && !std::is_const_v<T>>>
    constexpr operator vector_view<Const>() const noexcept {
        return {data, size, stride, conjugate};
    }
};

template <class T>
constexpr vector_view<T> as_vector(T* data, index_t size, index_t stride = 1) noexcept {
    return {data, size, stride};
}

/// A std::vector, an array, a span or an Eigen vector.
template <class Container>
    requires requires(Container& x) { *std::data(x), std::size(x); }
constexpr auto as_vector(Container&& x) {
    auto all = as_vector(std::data(x), static_cast<index_t>(std::size(x)));
    if constexpr (requires { x.innerStride(); }) {
        static_assert(std::remove_reference_t<Container>::IsVectorAtCompileTime,
                      "this is a matrix: use view_of");
        all.stride = x.innerStride();
    }
    return all;
}

template <class T>
constexpr vector_view<const T> conjugated(const vector_view<T>& x) noexcept {
    return {x.data, x.size, x.stride, !x.conjugate};
}

/// Element (i, j) is data[i * row_stride + j * col_stride]. An input may have any strides, even zero.
template <class T>
struct matrix_view {
    using value_type = std::remove_const_t<T>;

    T* data = nullptr;
    index_t rows = 0;
    index_t cols = 0;
    index_t row_stride = 0;
    index_t col_stride = 0;
    bool conjugate = false;       ///< complex inputs: each element stands for its conjugate
    std::int32_t zero_point = 0;  ///< 8-bit integers: each element stands for itself minus this

    /// The element as it is stored.
    constexpr T& operator()(index_t i, index_t j) const noexcept {
        return data[i * row_stride + j * col_stride];
    }

    /// The block whose first element is (i, j).
    constexpr matrix_view block(index_t i, index_t j, index_t block_rows, index_t block_cols) const noexcept {
        T* first = data + (i * row_stride + j * col_stride);
        return {first, block_rows, block_cols, row_stride, col_stride, conjugate, zero_point};
    }

    constexpr vector_view<T> row(index_t i) const noexcept {
        return {data + i * row_stride, cols, col_stride, conjugate};
    }
    constexpr vector_view<T> col(index_t j) const noexcept {
        return {data + j * col_stride, rows, row_stride, conjugate};
    }
    constexpr vector_view<T> diagonal() const noexcept {
        return {data, rows < cols ? rows : cols, row_stride + col_stride, conjugate};
    }

    template <class Const, class = std::enable_if_t<std::is_same_v<Const, const T> && !std::is_const_v<T>>>
    constexpr operator matrix_view<Const>() const noexcept {
        return {data, rows, cols, row_stride, col_stride, conjugate, zero_point};
    }
};

/// Rows are contiguous, and `ld` elements apart.
template <class T>
constexpr matrix_view<T> row_major(T* data, index_t rows, index_t cols, index_t ld) noexcept {
    return {data, rows, cols, ld, 1};
}

template <class T>
constexpr matrix_view<T> row_major(T* data, index_t rows, index_t cols) noexcept {
    return row_major(data, rows, cols, cols);
}

/// Columns are contiguous, and `ld` elements apart.
template <class T>
constexpr matrix_view<T> col_major(T* data, index_t rows, index_t cols, index_t ld) noexcept {
    return {data, rows, cols, 1, ld};
}

template <class T>
constexpr matrix_view<T> col_major(T* data, index_t rows, index_t cols) noexcept {
    return col_major(data, rows, cols, rows);
}

/// An Eigen matrix, map or block, or anything else with these members.
template <class Matrix>
    requires requires(Matrix& x) { *x.data(), x.rows(), x.cols(), x.rowStride(), x.colStride(); }
constexpr auto view_of(Matrix&& x) {
    using element = std::remove_pointer_t<decltype(x.data())>;
    return matrix_view<element>{x.data(), x.rows(), x.cols(), x.rowStride(), x.colStride()};
}

/// A strided mdspan of rank two whose accessor yields the elements themselves.
template <class Span>
    requires(Span::rank() == 2 && Span::is_always_strided() &&
             std::is_same_v<typename Span::reference, typename Span::element_type&>)
constexpr matrix_view<typename Span::element_type> view_of(const Span& x) {
    return {x.data_handle(), static_cast<index_t>(x.extent(0)), static_cast<index_t>(x.extent(1)),
            static_cast<index_t>(x.stride(0)), static_cast<index_t>(x.stride(1))};
}

template <class T>
constexpr matrix_view<T> transposed(const matrix_view<T>& x) noexcept {
    return {x.data, x.cols, x.rows, x.col_stride, x.row_stride, x.conjugate, x.zero_point};
}

template <class T>
constexpr matrix_view<const T> conjugated(const matrix_view<T>& x) noexcept {
    return {x.data, x.rows, x.cols, x.row_stride, x.col_stride, !x.conjugate, x.zero_point};
}

/// 8-bit integers of which `zero_point` stands for zero.
template <class T>
    requires(std::is_integral_v<T> && sizeof(T) == 1)
constexpr matrix_view<T> quantized(matrix_view<T> x, std::int32_t zero_point) noexcept {
    x.zero_point = zero_point;
    return x;
}

enum class triangle { lower, upper };

/// One triangle of a square matrix. The other is never read or written.
template <class T>
struct triangular_view {
    using value_type = std::remove_const_t<T>;

    matrix_view<T> matrix = {};
    triangle half = triangle::lower;
    bool unit_diagonal = false;  ///< the diagonal is all ones, and is not read
};

template <class T>
constexpr triangular_view<T> lower(const matrix_view<T>& x) noexcept {
    return {x, triangle::lower};
}

template <class T>
constexpr triangular_view<T> upper(const matrix_view<T>& x) noexcept {
    return {x, triangle::upper};
}

template <class T>
constexpr triangular_view<const T> unit_lower(const matrix_view<T>& x) noexcept {
    return {x, triangle::lower, true};
}

template <class T>
constexpr triangular_view<const T> unit_upper(const matrix_view<T>& x) noexcept {
    return {x, triangle::upper, true};
}

template <class T>
constexpr triangular_view<T> transposed(const triangular_view<T>& x) noexcept {
    return {transposed(x.matrix), x.half == triangle::lower ? triangle::upper : triangle::lower,
            x.unit_diagonal};
}

template <class T>
constexpr triangular_view<const T> conjugated(const triangular_view<T>& x) noexcept {
    return {conjugated(x.matrix), x.half, x.unit_diagonal};
}

/// The conjugate transpose of a matrix_view or a triangular_view.
template <class View>
constexpr auto adjoint(const View& x) noexcept -> decltype(conjugated(transposed(x))) {
    return conjugated(transposed(x));
}

}  // namespace pentad
