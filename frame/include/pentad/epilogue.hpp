// Work that is done on each tile of a product while it is still in cache.
#pragma once

#include <functional>
#include <limits>
#include <span>

#include <pentad/context.hpp>
#include <pentad/view.hpp>

namespace pentad {

inline constexpr activation relu = activation::relu;
inline constexpr activation gelu = activation::gelu;
inline constexpr activation silu = activation::silu;

struct interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

/// The steps are taken in the order of the members, once for each element. An empty span is left out.
template <class T>
struct epilogue {
    std::span<const float> scale = {};      ///< 8-bit inputs: multiplies alpha, one for each column of C
    std::span<const float> row_scale = {};  ///< the same, one for each row
    std::span<const T> bias = {};           ///< added, one for each column of C
    std::span<const T> row_bias = {};       ///< added, one for each row
    pentad::activation activation = pentad::activation::none;
    interval clamp = {};
    /// Called from any thread for disjoint tiles, whose first element is C(row, col). It may change them.
    std::function<void(matrix_view<T> tile, index_t row, index_t col)> on_tile = {};
    float output_scale = 1;  ///< an 8-bit C: the value of one step
    detail::reserved reserved = {};
};

/// The type of alpha, beta and the epilogue, for a C of type T. A C of 8 or 16 bits is rounded from floats.
template <class T>
using scalar_t = std::conditional_t<sizeof(T) <= 2, float, T>;

template <class T>
struct fused_view {
    using value_type = T;

    matrix_view<T> matrix;
    epilogue<scalar_t<T>> steps;
};

/// Stands in for C. The vectors of `steps` are not copied.
template <class T>
fused_view<T> fused(const matrix_view<T>& c, epilogue<scalar_t<T>> steps) {
    return {c, std::move(steps)};
}

}  // namespace pentad
