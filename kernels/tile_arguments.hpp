// What the loops hand to packers and tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include <pentad/kernel.hpp>

#include "kernels/operand.hpp"

namespace pentad {

/// c = (beta ? c : 0) + sum of (a - a_zero) (b - b_zero), modulo 2^32. The packers have already mapped
/// unsigned bytes x to the signed x - 128, and the zero points are on that signed scale.
template <>
struct tile_args<std::int32_t> {
    index_t m, n, k;
    const std::int32_t* a;
    const std::int32_t* b;
    std::int32_t* c;
    index_t ldc;
    std::int32_t alpha, beta;  // alpha is 1, and beta 0 or 1
    std::int32_t a_zero, b_zero;
};

namespace detail {

/// The arguments that are the same for every tile of a product.
template <class Sum>
tile_args<Sum> common_tile_args(Sum alpha, const operand& a, const operand& b) {
    tile_args<Sum> args{};
    args.alpha = alpha;
    if constexpr (std::is_integral_v<Sum>) {
        args.a_zero = a.zero_point - (a.is_unsigned ? 128 : 0);
        args.b_zero = b.zero_point - (b.is_unsigned ? 128 : 0);
    } else {
        args.conj_a = a.conjugate;
        args.conj_b = b.conjugate;
    }
    return args;
}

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
struct pack_args {
    std::byte* panels;
    strided<const void> source;
    index_t extent, k;
    bool is_unsigned;  // integers only
};

inline constexpr index_t max_stream_columns = 32;

template <class Sum>
struct stream_args {
    const void* a;
    const Sum* b;  // packed
    Sum* c;
    index_t m, n;      // m is a multiple of MR
    index_t b_stride;  // from one micropanel to the next
    index_t columns;   // of A that are read side by side
    Sum* paused;       // room for m x n sums, twice that for complex
    bool prefetches;   // a single column of C may do without
    bool copies;  // as the columns of A would evict each other from L1 before the last tile has read them
};

/// The size of a packed panel: `group` steps of k at a time, then a trailer, rounded to a cache line.
struct panel_format {
    int element_bytes = 0;
    int group = 1;
    int trailer_bytes = 0;  // for each row of the panel
};

/// C = alpha A B + beta C, for a narrow A that is read where it lies and a B packed as `method::thin` says.
template <class Sum>
struct thin_args {
    index_t m, n, k;
    index_t kc;  // inexact sums are folded into C at its multiples
    /// For a prepacked A: its first micropanel, and as `rs` the bytes from one to the next.
    strided<const void> a;
    const std::byte* b;
    Sum* c;
    index_t ldc;
    Sum alpha, beta;
    bool a_is_unsigned, b_is_unsigned;
    std::int32_t a_zero, b_zero;  // as the caller gave them
    Sum* paused;  // for an A with contiguous columns: room for n + 1 columns of m, rounded up to 64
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

inline constexpr int small_triangle_order = 4;

/// X = alpha X T or X = alpha X inverse(T), for an upper triangular n x n T.
template <class T>
struct triangle_args {
    index_t n;
    T* x;  // from one vector to MR rows high
    index_t ldx;
    T* scratch;  // MR x n
    strided<const T> t;
    const pivot<T>* pivots;  // for a complex solve, already conjugated
    T alpha;
    bool conj, unit_diagonal;
};

/// `tiny` copies a row panel of a transposed A to the stack, which has room for this much of k.
inline constexpr index_t tiny_copy_depth = 64;

/// Whether `tiny` computes C' = B' A', since the rows of B are contiguous and would fill the vectors that
/// those of A leave idle. Unless C is one contiguous row it must then be copied, which k has to repay.
template <class T>
[[gnu::always_inline]] inline bool tiny_turns(const product<T>& p, index_t lanes) {
    constexpr index_t repays_calls = 256;  // elements of B: fewer take less time than two calls of a copy
    if (p.b.cs != 1) return false;
    return p.m == 1 && p.c.cs == 1
               ? p.n > 1
               : 2 * p.m <= lanes && p.n > lanes && p.k >= 4 * p.m && p.n * p.k >= repays_calls;
}

/// The height of the next row panel. The last two share what is left when one would be a single vector,
/// which cannot keep the FMA units busy.
[[gnu::always_inline]] inline index_t next_panel_rows(index_t left, index_t mr, index_t lanes) {
    if (left <= mr) return left;
    return left <= mr + lanes ? mr - lanes : mr;
}

/// The same where tiles may be a vector taller than MR. One or two of those come last, in place of shorter
/// ones.
[[gnu::always_inline]] inline index_t next_panel_rows(index_t left, index_t mr, index_t lanes,
                                                      index_t tallest) {
    if (left <= tallest) return left;
    return left > tallest + mr && left <= 2 * tallest ? tallest : next_panel_rows(left, mr, lanes);
}

}  // namespace detail
}  // namespace pentad
