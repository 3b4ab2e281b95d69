// Copies a matrix of any strides to contiguous columns: the one loop nest behind packing and staging.
#pragma once

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

/// A ragged end is covered by a last, overlapping step.
PENTAD_INLINE index_t next_step(index_t at, index_t step, index_t end) {
    return at + step == end ? end : smaller(at + step, end - step);
}

template <class Isa, class T, int Lanes = widest<Isa, T>::lanes>
PENTAD_INLINE void copy_columns(sum_t<T>* to, index_t ld, const T* from, index_t cs, index_t m, index_t n) {
    using V = simd<Isa, real_t<sum_t<T>>, Lanes>;
    const index_t height = m * parts<T>;
    if constexpr (Lanes > parts<T>) {
        if (height < Lanes) return copy_columns<Isa, T, Lanes / 2>(to, ld, from, cs, m, n);
    }
    for (index_t j = 0; j < n; ++j, to += ld, from += cs) {
#pragma GCC unroll 2
        for (index_t i = 0; i < height - Lanes; i += Lanes) V::store(reals(to) + i, V::load(reals(from) + i));
        V::store(reals(to) + height - Lanes, V::load(reals(from) + height - Lanes));
    }
}

/// Transposes within 128-bit segments only. Loading each segment from its own row does the rest, and costs no
/// shuffle. Complex floats move as doubles.
template <class Isa, class T, bool Prefetches = true>
struct transposer {
    using unit = std::conditional_t<sizeof(sum_t<T>) == 4, float, double>;
    using source = std::conditional_t<is_16_bit_float<T>, T, unit>;
    static constexpr int side = 16 / sizeof(sum_t<T>);  // elements in a segment
    static constexpr int line = line_bytes / sizeof(T);

    template <int Segments>
    PENTAD_INLINE static auto gather(const T* from, index_t rs) {
        if constexpr (Segments == 1) {
            return simd<Isa, unit, segment_lanes<unit>>::load(reinterpret_cast<const source*>(from));
        } else {
            return join<Isa>(gather<Segments / 2>(from, rs),
                             gather<Segments / 2>(from + Segments / 2 * side * rs, rs));
        }
    }

    /// Segments * side rows by side columns.
    template <int Segments>
    PENTAD_INLINE static void block(sum_t<T>* to, index_t ld, const T* from, index_t rs) {
        using V = simd<Isa, unit, Segments * segment_lanes<unit>>;
        typename V::reg x[side];
        PENTAD_UNROLL
        for (int i = 0; i < side; ++i) x[i] = gather<Segments>(from + i * rs, rs);
        interleave(x);
        PENTAD_UNROLL
        for (int j = 0; j < side; ++j) V::store(reinterpret_cast<unit*>(to + j * ld), x[j]);
    }

    /// Needs m and n of at least `side`. Vectors stop at 256 bits, as more rows at once would outnumber the
    /// ways of L1.
    template <int Segments = (Isa::bytes > 16 ? 2 : 1)>
    PENTAD_INLINE static void run(sum_t<T>* to, index_t ld, const T* from, index_t rs, index_t m, index_t n) {
        constexpr int rows = Segments * side;
        if constexpr (Segments > 1) {
            if (m < rows) return run<Segments / 2>(to, ld, from, rs, m, n);
        }
        for (index_t i = 0; i < m; i = next_step(i, rows, m)) {
            const T* in = from + i * rs;
            index_t j = 0;
            for (; j + line <= n; j += line) {
                for (index_t at = j; at < j + line; at += side)
                    block<Segments>(to + i + at * ld, ld, in + at, rs);
                // The rows are too short for the hardware prefetcher to catch on.
                PENTAD_UNROLL
                for (int r = 0; r < (Prefetches ? rows : 0); ++r) prefetch(in + j + (rows + r) * rs);
            }
            for (; j < n; j += side) {
                const index_t at = smaller(j, n - side);
                block<Segments>(to + i + at * ld, ld, in + at, rs);
            }
        }
    }
};

/// Transposes two or three columns of floats, which fill no segment, from at least four rows.
template <int N>
PENTAD_INLINE void transpose_few(float* to, index_t ld, const float* from, index_t rs, index_t m) {
    const auto two_rows = [&](const float* at) PENTAD_INLINE_LAMBDA {
        return __builtin_bit_cast(vec<float, 4>,
                                  (vec<double, 2>{read_as<double>(at), read_as<double>(at + rs)}));
    };
    for (index_t i = 0; i < m; i += 4) {
        const index_t at = smaller(i, m - 4);
        PENTAD_UNROLL
        for (int j = 0; j < N - 1; ++j) {
            const auto upper = two_rows(from + at * rs + j);
            const auto lower = two_rows(from + (at + 2) * rs + j);
            if (j == 0) write_to(to + at, __builtin_shufflevector(upper, lower, 0, 2, 4, 6));
            write_to(to + at + (j + 1) * ld, __builtin_shufflevector(upper, lower, 1, 3, 5, 7));
        }
    }
}

template <class Isa, class T>
[[gnu::noinline]] void copy_elements(sum_t<T>* to, index_t ld, const strided<const void>& source, index_t m,
                                     index_t n) {
    const strided<const T> from = source.as<const T>();
    using V = simd<Isa, real_t<sum_t<T>>, parts<T>>;
    if constexpr (std::is_same_v<T, float>) {
        if (from.cs == 1 && m >= 4 && n == 2) return transpose_few<2>(to, ld, from.data, from.rs, m);
        if (from.cs == 1 && m >= 4 && n == 3) return transpose_few<3>(to, ld, from.data, from.rs, m);
    }
    // The inner loop takes the longer side.
    const bool turns = m > n;
    const strided<sum_t<T>> out = {to, turns ? ld : 1, turns ? 1 : ld};
    const strided<const T> in = turns ? from.transposed() : from;
    for (index_t i = 0; i < (turns ? n : m); ++i) {
        for (index_t j = 0; j < (turns ? m : n); ++j)
            V::store(reals(out.at(i, j)), V::load(reals(in.at(i, j))));
    }
}

template <class Isa, class T>
void copy_untyped(void* destination, index_t ld, const strided<const void>& source, index_t m, index_t n) {
    auto* const to = static_cast<sum_t<T>*>(destination);
    const strided<const T> from = source.as<const T>();
    constexpr int side = transposer<Isa, T>::side;
    if (from.rs == 1) {
        copy_columns<Isa>(to, ld, from.data, from.cs, m, n);
    } else if (from.cs == 1 && m >= side && n >= side) {
        transposer<Isa, T>::run(to, ld, from.data, from.rs, m, n);
    } else {
        copy_elements<Isa, T>(to, ld, source, m, n);
    }
}

template <class Isa, class T>
PENTAD_INLINE void copy(sum_t<T>* to, index_t ld, strided<const T> from, index_t m, index_t n) {
    copy_untyped<Isa, T>(to, ld, from.untyped(), m, n);
}

}  // namespace
}  // namespace pentad::kernels
