// The kernels of products that multiply less, and what they are handed.
//
// Strassen's algorithm, and a complex product in three real ones, are both lists of terms. A term multiplies
// a sum of blocks of A by a sum of blocks of B, and adds the result to a few blocks of C. So the packers here
// sum as they pack, and a tile of real sums has several targets. The price is a normwise error bound.
#pragma once

#include <array>

#include "kernels/method.hpp"

namespace pentad::detail {

inline constexpr int most_strassen_levels = 2;
/// In one sum, and as the targets of one term.
inline constexpr int most_blocks_in_term = 1 << most_strassen_levels;

/// A block of A, or of B transposed. Past its `rows` and `k` it counts as zeros.
template <class T>
struct summand {
    const T* data;
    const real_t<T>* scales;  // each row is divided by its own: a power of two, or zero for a row of zeros
    index_t rows, k;
    real_t<T> sign;
};

/// Packs an extent x k sum of blocks into real micropanels. One stride is 1.
template <class T>
struct sum_pack_args {
    std::byte* panels;
    index_t panel_bytes;
    index_t extent, k;  // whole panels, and whole groups
    index_t rs, cs;
    real_t<T> of_real, of_imaginary;  // how much of each part of a complex element is taken
    int count;
    summand<T> blocks[most_blocks_in_term];
};

/// An m x n block of C, with contiguous columns: c = alpha * row's scale * column's scale * sum + beta * c.
template <class T>
struct target {
    T* c;
    const real_t<T>*row_scales, *col_scales;
    index_t m, n;
    T alpha, beta;
};

struct tile_corner {
    index_t row, col;
};

/// Loop 1: consecutive micropanels of A against one of B.
template <class T>
struct tile_run_args {
    const std::byte *a, *b;
    index_t a_bytes, b_bytes;  // from one micropanel to the next
    index_t k, tiles;
    tile_corner first, of_next_run;
    index_t ldc;
    int count;
    target<T> targets[most_blocks_in_term];
};

/// Its types and its layouts are those of the real panels.
template <class T>
struct normwise_method : typed_method<real_t<T>> {
    /// For each row of an extent x k matrix with a unit stride, a number that has the exponent of its
    /// greatest real or imaginary part, and is zero only if they all are. Raises no flag.
    void (*magnitudes)(real_t<T>* to, strided<const T> from, index_t extent, index_t k);
    void (*pack_a)(const sum_pack_args<T>&);
    void (*pack_b)(const sum_pack_args<T>&);
    void (*run_tiles)(const tile_run_args<T>&);
};

struct normwise_set {
    cpu_features needs;
    /// Each is a normwise_method, at the id of its BLAS type. Those with Winograd's pairs may be null.
    std::array<const method*, 4> plain, paired;
};

}  // namespace pentad::detail
