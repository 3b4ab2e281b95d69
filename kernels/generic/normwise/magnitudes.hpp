// Finds how large each row of an operand is. It compares bits as integers, so a NaN is the greatest of all.
#pragma once

#include "kernels/generic/copy.hpp"

namespace pentad::kernels {
namespace {

/// The halves of a double are compared apart, as AVX2 has no wider maximum. The upper one has the exponent.
template <class R, int Lanes>
struct greatest {
    using bits = bits_of<R>;
    using words = vec<std::uint32_t, Lanes * sizeof(R) / 4>;
    words so_far = {};

    PENTAD_INLINE void take(const void* from) {
        const auto x = words(read_as<vec<bits, Lanes>>(from) & (~bits{} >> 1U));
        so_far = x > so_far ? x : so_far;
    }
};

template <class Isa, class T>
struct magnitudes {
    using real = real_t<T>;
    static constexpr int lanes = widest<Isa, T>::lanes;
    /// Memory delivers a few streams faster than one.
    static constexpr int streams = 4;

    static void run(real* to, strided<const T> from, index_t extent, index_t k) {
        constexpr index_t strip = 8192 / sizeof(T);
        for (index_t i = 0; i < extent; i += from.cs == 1 ? streams : strip) {
            if (from.cs == 1) {
                along_rows(to + i, from.from(i, 0), smaller<index_t>(streams, extent - i), k);
            } else {
                down_columns<strip>(to + i, from.from(i, 0), smaller(strip, extent - i), k);
            }
        }
    }

private:
    static void reduce(real* to, const void* from, index_t count) {
        greatest<real, 1> most;
        for (index_t i = 0; i < count; ++i) most.take(static_cast<const real*>(from) + i);
        write_to(to, most.so_far);
    }

    static void along_rows(real* to, strided<const T> from, index_t rows, index_t k) {
        const index_t length = k * parts<T>;
        if (length < lanes) {
            for (index_t i = 0; i < rows; ++i) reduce(to + i, from.at(i, 0), length);
            return;
        }
        greatest<real, lanes> most[streams];
        for (index_t p = 0; p < length; p = next_step(p, lanes, length)) {
            PENTAD_UNROLL
            for (int i = 0; i < streams; ++i)
                most[i].take(reals(from.at(smaller<index_t>(i, rows - 1), 0)) + p);
        }
        PENTAD_UNROLL
        for (int i = 0; i < streams; ++i) {
            const auto found = most[i].so_far;
            if (i < rows) reduce(to + i, &found, lanes);
        }
    }

    template <int Lanes>
    PENTAD_INLINE static void take_columns(real* most, strided<const T> from, index_t height, index_t k) {
        for (index_t p = 0; p < k; p += streams) {
            for (index_t i = 0; i < height; i = next_step(i, Lanes, height)) {
                greatest<real, Lanes> some;
                some.take(most + i);
                PENTAD_UNROLL
                for (int q = 0; q < streams; ++q) some.take(reals(from.at(0, smaller(p + q, k - 1))) + i);
                write_to(most + i, some.so_far);
            }
        }
    }

    template <index_t Strip>
    static void down_columns(real* to, strided<const T> from, index_t rows, index_t k) {
        alignas(line_bytes) real most[Strip * parts<T>] = {};
        const index_t height = rows * parts<T>;
        height < lanes ? take_columns<1>(most, from, height, k) : take_columns<lanes>(most, from, height, k);
        for (index_t i = 0; i < rows; ++i) reduce(to + i, most + i * parts<T>, parts<T>);
    }
};

}  // namespace
}  // namespace pentad::kernels
