// Gathers the kernels of levels 1 and 2, and of the factorisations, for one instruction set.
#pragma once

#include "kernels/generic/factor/cholesky.hpp"
#include "kernels/generic/factor/lu.hpp"
#include "kernels/generic/vectors/elementwise.hpp"
#include "kernels/generic/vectors/products.hpp"
#include "kernels/generic/vectors/reductions.hpp"
#include "kernels/generic/vectors/triangle.hpp"
#include "kernels/generic/vectors/update.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
constexpr vector_kernels<T> make_vector_kernels() {
    return {.copy = elementwise<Isa, T>::copy,
            .swap = elementwise<Isa, T>::swap,
            .scale = elementwise<Isa, T>::scale,
            .axpy = elementwise<Isa, T>::axpy,
            .axpby = elementwise<Isa, T>::axpby,
            .rotate = elementwise<Isa, T>::rotate,
            .dot = reductions<Isa, T>::template dot<T>,
            .sum_magnitudes = reductions<Isa, T>::sum_magnitudes,
            .sum_squares = reductions<Isa, T>::sum_squares,
            .find_largest = reductions<Isa, T>::find_largest,
            .add_columns = products<Isa, T>::add_columns,
            .dot_columns = products<Isa, T>::dot_columns,
            .add_mirrored = products<Isa, T>::add_mirrored,
            .triangle = vector_triangle<Isa, T>::apply,
            .update = vector_update<Isa, T>::apply,
            .lu = lu_panel<Isa, T>::factorise,
            .cholesky = small_cholesky<Isa, T>::factorise};
}

template <class Isa>
constexpr vector_set make_vector_set(const char* name) {
    return {name,
            Isa::needs,
            make_vector_kernels<Isa, float>(),
            make_vector_kernels<Isa, double>(),
            make_vector_kernels<Isa, cfloat>(),
            make_vector_kernels<Isa, cdouble>(),
            [](index_t n, stepped<const float> x, stepped<const float> y) noexcept {
                return reductions<Isa, double>::dot(n, x, y, false);
            }};
}

}  // namespace
}  // namespace pentad::kernels
