// The kernels of levels 1 and 2.
//
// BLAS has over a hundred such routines, which differ in type, storage and flags far more than in their
// loops. So a matrix is only a way to find a column, flags are values, and fifteen kernels for each type
// carry them all. The price is a few branches for each group of columns.
//
// A kernel runs on one thread and needs no memory. Its result depends on the values and the extents, and
// never on an address or a step.
#pragma once

#include <tuple>

#include <pentad/kernel.hpp>

#include "kernels/tile_arguments.hpp"

namespace pentad::detail {

/// A vector whose length is known from elsewhere. Element i is data[i * step].
template <class T>
struct stepped {
    T* data = nullptr;
    index_t step = 1;

    [[gnu::always_inline]] T* at(index_t i) const { return data + i * step; }
    [[gnu::always_inline]] stepped from(index_t i) const { return {at(i), step}; }
    [[gnu::always_inline]] operator stepped<const T>() const { return {data, step}; }
};

/// A matrix with contiguous columns, in any of BLAS's forms of storage:
///
///                       data        step       growth
///     full              a           lda          0
///     band              a + ku      lda - 1      0
///     packed, upper     a           1            1
///     packed, lower     a           n - 1       -1
///
/// Element (i, j) exists if top <= i - j < bottom. Only a kernel that updates the matrix writes to it.
template <class T>
struct column_matrix {
    T* data;
    index_t rows, cols;
    index_t step;    // from column 0 to column 1
    index_t growth;  // of the step, with each column
    index_t top, bottom;

    /// Where row 0 of the column is, or would be.
    [[gnu::always_inline]] T* column(index_t j) const { return data + j * step + j * growth * (j - 1) / 2; }
    [[gnu::always_inline]] index_t first_row(index_t j) const { return j + top > 0 ? j + top : 0; }
    [[gnu::always_inline]] index_t end_row(index_t j) const { return j + bottom < rows ? j + bottom : rows; }
    [[gnu::always_inline]] bool is_rectangle() const { return top <= 1 - cols && bottom >= rows; }

    [[gnu::always_inline]] column_matrix block(index_t i, index_t j, index_t height, index_t width) const {
        return {column(j) + i, height, width, step + j * growth, growth, top + j - i, bottom + j - i};
    }
};

/// The arguments of a level-2 kernel. A vector "down" has an element for each row, and one "across" for each
/// column.
template <class T>
struct matrix_vector {
    column_matrix<T> a;
    T alpha = {}, beta = {};
    const T* x_down = nullptr;
    T* y_down = nullptr;
    stepped<const T> x_across = {};
    stepped<T> y_across = {};
    const pivot<T>* pivots = nullptr;  // of a complex triangle that is to be solved
    /// A piece of a triangle has the diagonal in all of its columns or in none.
    part stored = part::whole;
    bool is_band = false;    // of a whole matrix, or it is a rectangle
    bool conjugate = false;  // A in a product, and the vectors across in an update
    bool transposes = false, unit_diagonal = false, solves = false;
};

/// The sum of squares is small / small_scale^2 + medium + big / big_scale^2. No part overflows or underflows.
template <class R>
struct squares {
    static constexpr R small_scale = sizeof(R) == 4 ? 0x1p86 : 0x1p600;
    static constexpr R big_scale = sizeof(R) == 4 ? 0x1p-80 : 0x1p-600;

    double small = 0, medium = 0, big = 0;
};

inline constexpr index_t widest_lu_panel = 16;
/// LU keeps a column of so many elements in registers.
template <class T>
inline constexpr int short_lu_height = 12 / parts<T>;

/// Each n is positive. A matrix is not empty, and alpha is not zero unless it scales.
template <class T>
struct vector_kernels {
    using real = real_t<T>;
    using input = stepped<const T>;
    using output = stepped<T>;

    // Element by element, in order, so that a step may be zero.
    void (*copy)(index_t n, input x, output y, bool conjugates_x) noexcept;
    void (*swap)(index_t n, output x, output y) noexcept;
    /// Unless it `mixes` the parts of a complex number, alpha counts as real.
    void (*scale)(index_t n, T alpha, output x, bool mixes) noexcept;
    void (*axpy)(index_t n, T alpha, input x, output y) noexcept;
    /// Rounds as the fold of a tile does. With beta = 0, y is not read.
    void (*axpby)(index_t n, T alpha, input x, T beta, output y, bool conjugates_x) noexcept;
    /// (x, y) = (xx x + xy y, yx x + yy y)
    void (*rotate)(index_t n, output x, output y, real xx, real xy, real yx, real yy) noexcept;

    T (*dot)(index_t n, input x, input y, bool conjugates_x) noexcept;
    real (*sum_magnitudes)(index_t n, input x) noexcept;
    squares<real> (*sum_squares)(index_t n, input x) noexcept;
    /// The index of the first element of greatest magnitude. docs/guarantees.md says what NaN counts as.
    index_t (*find_largest)(index_t n, input x) noexcept;

    using level2 = void (*)(const matrix_vector<T>&) noexcept;
    /// y_down = alpha A x_across + beta y_down. Beta is 1 for a band.
    level2 add_columns;
    /// y_across = alpha A' x_down + beta y_across, whose step is 1. Beta is 1 for a band.
    level2 dot_columns;
    /// Both of those with beta = 1, for a piece of a Hermitian matrix. The diagonal counts once.
    level2 add_mirrored;
    /// y_down = A y_down, or the solution, for a square triangle.
    level2 triangle;
    /// A += alpha x_down y_across', and if there is a y_down, the mirror image of that: alpha y_down
    /// x_across'.
    level2 update;

    // Where the recursions of frame/factor/ end. Both return LAPACK's `info`.
    /// For n <= m and n <= `widest_lu_panel`. Row j was exchanged with row pivots[j].
    index_t (*lu)(index_t m, index_t n, T* a, index_t ld, index_t* pivots) noexcept;
    /// Of the lower triangle.
    index_t (*cholesky)(index_t n, T* a, index_t ld) noexcept;
};

/// The kernels for one instruction set.
struct vector_set {
    const char* name;
    cpu_features needs;
    vector_kernels<float> s;
    vector_kernels<double> d;
    vector_kernels<cfloat> c;
    vector_kernels<cdouble> z;
    /// The dot product of floats, in double precision.
    double (*widened_dot)(index_t n, stepped<const float> x, stepped<const float> y) noexcept;

    template <class T>
    [[gnu::always_inline]] const vector_kernels<T>& of() const noexcept {
        return std::get<const vector_kernels<T>&>(std::tie(s, d, c, z));
    }
};

}  // namespace pentad::detail
