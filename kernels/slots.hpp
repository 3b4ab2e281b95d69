// The optional parts of a kernel: packers, tiles that read unpacked operands, and triangular tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include <pentad/kernel.hpp>

#include "kernels/elements.hpp"

namespace pentad {

// The low-precision panels have a layout that only the kernel and its own packers know.
template <>
struct tile_args<bfloat16> {
    index_t m, n, k;
    const bfloat16* a;
    const bfloat16* b;
    float* c;
    index_t ldc;
    float alpha, beta;
};

/// c = (beta ? c : 0) + sum of (a - a_zero) (b - b_zero), modulo 2^32. The packers have already mapped
/// unsigned bytes x to the signed x - 128, and the zero points are on that signed scale.
template <>
struct tile_args<detail::int8> {
    index_t m, n, k;
    const detail::int8* a;
    const detail::int8* b;
    std::int32_t* c;
    index_t ldc;
    std::int32_t alpha, beta;  // alpha is 1, and beta 0 or 1
    std::int32_t a_zero, b_zero;
};

namespace detail {

/// Equally spaced runs of memory that later tiles read. The present ones prefetch them, a few pairs of cache
/// lines at a time, and keep their place here.
struct lookahead {
    const char* run = nullptr;
    index_t offset = 0, run_bytes = 0, stride = 0, runs = 0;
    index_t burst = 0;             // pairs at a time
    index_t interval = INT64_MAX;  // steps of k between bursts
    const lookahead* then = nullptr;
};

/// C = alpha A B + beta C, where A is m x k and B is k x n.
template <class T>
struct product {
    index_t m, n, k;
    strided<const T> a, b;
    strided<sum_t<T>> c;
    sum_t<T> alpha, beta;
    bool conj_a = false, conj_b = false;  // false for real types
    lookahead* ahead = nullptr;           // with one, the tiles also prefetch their own part of C
};

/// C' = B' A'.
template <class T>
[[gnu::always_inline]] inline product<T> transposed(const product<T>& p) {
    return {p.n,     p.m,    p.k,      p.b.transposed(), p.a.transposed(), p.c.transposed(),
            p.alpha, p.beta, p.conj_b, p.conj_a};
}

/// Packs `extent` rows of an extent x k matrix into consecutive panels. B is passed transposed.
template <class T>
struct pack_args {
    std::byte* panels;
    strided<const T> source;
    index_t extent, k;
    bool is_unsigned;  // int8 only
};

inline constexpr index_t max_stream_columns = 32;

template <class T>
struct stream_args {
    const T* a;
    const sum_t<T>* b;  // packed
    sum_t<T>* c;
    index_t m, n;      // m is a multiple of MR
    index_t b_stride;  // from one micropanel to the next
    index_t columns;   // of A that are read side by side
    sum_t<T>* paused;  // room for m x n sums, twice that for complex
    bool prefetches;   // a single column of C may do without
};

/// The size of a packed panel: `group` steps of k at a time, then a trailer, rounded to a cache line.
struct panel_format {
    int element_bytes;
    int group = 1;
    int trailer_bytes = 0;  // for each row of the panel
};

/// x = activation(x + row_bias[i] + col_bias[j]), then clamped.
template <class T>
struct pointwise {
    const T* row_bias = nullptr;  // one for each row
    const T* col_bias = nullptr;  // one for each column
    activation function = activation::none;
    bool clamps = false;
    T low = {}, high = {};
    bool col_bias_first = false;  // for a transposed C, whose biases must still be added in the same order
};

/// c = fma(alpha, sums, beta * c), rounded as the tiles round it, where top <= i - j < bottom.
template <class T>
struct fold_args {
    T* c;
    index_t ldc;
    const T* sums;
    index_t ld;
    index_t m, n;
    index_t top, bottom;
    T alpha, beta;
};

/// The inverse of a complex diagonal element, as a power of two times a number near one.
template <class T>
struct pivot {
    real_t<T> scale;
    T inverse;
};

/// X = alpha X T or X = alpha X inverse(T), for an upper triangular n x n T.
template <class T>
struct triangle_args {
    index_t n;
    T* x;  // a whole number of vectors high, at most MR
    index_t ldx;
    T* scratch;  // MR x n
    strided<const T> t;
    const pivot<T>* pivots;  // for a complex solve, already conjugated
    T alpha;
    bool conj, unit_diagonal;
};

/// `tiny` copies a row panel of a transposed A to the stack, which has room for this much of k.
inline constexpr index_t tiny_copy_depth = 64;

/// With so short a k, a tile is over before its part of C has arrived, unless C is walked down its columns.
/// With few columns, starting each row panel would cost as much as its tiles.
[[gnu::always_inline]] inline bool descends(index_t m, index_t n, index_t k, index_t mr) {
    constexpr index_t few = 16;
    return m >= 3 * mr && k <= (n <= few ? 2 * few : few);
}

/// The height of the next row panel. The last two share what is left when one would be a single vector,
/// which cannot keep the FMA units busy.
[[gnu::always_inline]] inline index_t next_panel_rows(index_t left, index_t mr, index_t lanes) {
    if (left <= mr) return left;
    return left <= mr + lanes ? mr - lanes : mr;
}

template <class T>
struct kernel_slots {
    using sum = sum_t<T>;
    /// Multiplies at the given addresses, with the strides, scalars and k of the first argument.
    using tiles = void (*)(const product<sum>&, const T* a, const sum* b, sum* c, index_t m,
                           index_t n) noexcept;

    void (*pack_a)(const pack_args<T>&) = nullptr;
    void (*pack_b)(const pack_args<T>&) = nullptr;
    panel_format a_format = {sizeof(sum)}, b_format = {sizeof(sum)};
    bool fused = true;  // false where a multiply-add rounds twice

    int lanes = 0;  // elements in a vector
    /// Copies an m x n matrix to columns that are `ld` apart.
    void (*copy)(sum* to, index_t ld, strided<const T> from, index_t m, index_t n) = nullptr;
    /// A whole product with k at most KC, and a unit row stride in C.
    void (*tiny)(const product<T>&) noexcept = nullptr;
    /// Any m and n, with unit row strides in A and C. Pass more than MR rows only where `descends` says so.
    tiles row_panel = nullptr;
    /// The first tile of a row panel of at least one vector and 8 columns, which leaves A at `copy` with
    /// columns MR apart. Returns the columns that it did.
    index_t (*copying_tile)(const product<sum>&, const T* a, const sum* b, sum* c, index_t m,
                            sum* copy) = nullptr;
    /// Takes k, the scalars and the column strides of A and C from the product.
    void (*stream)(const product<sum>&, const stream_args<T>&) = nullptr;
    /// Any m and n, with A and B both running along k >= `lanes`, and any strides in C. An `ahead` says that
    /// A is far away.
    tiles dot = nullptr;
    void (*fold)(const fold_args<sum>&) = nullptr;
    void (*finish)(const pointwise<sum>&, sum* c, index_t ldc, index_t m, index_t n) = nullptr;
    void (*solve)(const triangle_args<sum>&, index_t vectors) = nullptr;
    void (*multiply_triangle)(const triangle_args<sum>&, index_t vectors) = nullptr;
};

}  // namespace detail
}  // namespace pentad
