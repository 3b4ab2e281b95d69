// Takes the zero points off sums of bytes that wait in memory, and adds those to C.
#pragma once

#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

/// sum of (a - za)(b - zb) = sum of a b - zb * sum of a - za * (sum of b - k zb), all modulo 2^32.
struct zero_points {
    std::uint32_t a, b, k;

    PENTAD_INLINE std::uint32_t of_column(std::uint32_t b_sum) const { return a * (b_sum - k * b); }
};

/// An m x n matrix of sums of a b, with the sums of A's rows and of B's columns.
struct raw_sums {
    const std::uint32_t* products;
    index_t ld, m, n;
    const std::uint32_t* of_rows;     // not read unless B has a zero point
    const std::uint32_t* of_columns;  // nor this unless A has one
};

template <class Isa>
void fold_raw_sums(std::int32_t* c, index_t ldc, bool adds, const raw_sums& sums, zero_points zero) {
    const auto [products, ld, m, n, of_rows, of_columns] = sums;
    for (index_t j = 0; j < n; ++j, c += ldc) {
        const std::uint32_t* const column = products + j * ld;
        const std::uint32_t by_column = zero.a != 0 ? zero.of_column(of_columns[j]) : 0;
        index_t i = 0;
        const auto in_steps = [&, m = m,
                               of_rows = of_rows]<class Words>(Words /*step*/) PENTAD_INLINE_LAMBDA {
            for (constexpr index_t step = sizeof(Words) / 4; i + step <= m; i += step) {
                Words x = read_as<Words>(column + i) - by_column;
                if (zero.b != 0) x -= read_as<Words>(of_rows + i) * zero.b;
                if (adds) x += read_as<Words>(c + i);
                write_to(c + i, x);
            }
        };
        in_steps(vec<std::uint32_t, Isa::bytes / 4>{});
        in_steps(vec<std::uint32_t, 4>{});
        in_steps(std::uint32_t{});
    }
}

/// For sums that have met their zero points already.
template <class Isa>
void fold_integers(const fold_args<std::int32_t>& f) {
    const auto* const sums = reinterpret_cast<const std::uint32_t*>(f.sums);
    fold_raw_sums<Isa>(f.c, f.ldc, f.beta != 0, {sums, f.ld, f.m, f.n, nullptr, nullptr}, {});
}

}  // namespace
}  // namespace pentad::kernels
