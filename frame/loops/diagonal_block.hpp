// trmm or trsm with one block on the triangle's diagonal, a row panel of X at a time.
#pragma once

#include "frame/loops/packing.hpp"
#include "frame/loops/staging.hpp"
#include "frame/runtime/workspace.hpp"
#include "frame/vectors/pivots.hpp"

namespace pentad::detail {

/// In place: X = alpha X T, or X = alpha X inverse(T). X is m x n and T is n x n.
template <class T>
struct triangular_job {
    bool solves;
    index_t m, n;
    strided<T> x;
    strided<const T> t;
    part stored;
    T alpha;
    bool conj, unit_diagonal;
};

/// Copies a triangle in the direction that it is stored, to columns or rows that do not alias.
template <class T>
strided<const T> copy_triangle(T* to, strided<const T> t, index_t n, part stored, bool unit_diagonal) {
    if (t.rs != 1 && t.cs == 1)
        return copy_triangle(to, t.transposed(), n, transposed(stored), unit_diagonal).transposed();
    const index_t ld = padded_stride<T>(n);
    const index_t skip = unit_diagonal ? 1 : 0;
    for (index_t j = 0; j < n; ++j) {
        const range rows = stored == part::lower ? range{j + skip, n} : range{0, j + 1 - skip};
        if (t.rs == 1) {
            std::copy_n(t.at(rows.first, j), rows.size(), to + rows.first + j * ld);
        } else {
            for (index_t i = rows.first; i < rows.last; ++i) to[i + j * ld] = *t.at(i, j);
        }
    }
    return {to, 1, ld};
}

template <class T>
void run_diagonal_block(const triangular_job<T>& p, const typed_sum_kernels<T>& kernels,
                        bool copies_triangle) {
    const index_t mr = kernels.panel_rows;
    triangle_args<T> args{.n = p.n,
                          .x = nullptr,
                          .ldx = 0,
                          .scratch = nullptr,
                          .t = p.t,
                          .pivots = nullptr,
                          .alpha = p.alpha,
                          .conj = p.conj,
                          .unit_diagonal = p.unit_diagonal};

    T* panel = nullptr;
    T* triangle = nullptr;
    pivot<T>* pivots = nullptr;
    const auto lay_out = [&](arena memory) {
        args.scratch = memory.take<T>(mr * p.n);
        panel = memory.take<T>(mr * p.n);
        args.pivots = pivots = memory.take<pivot<T>>(p.n);
        triangle = memory.take<T>(copies_triangle ? padded_stride<T>(p.n) * p.n : 0);
        return memory.used();
    };
    alignas(cache_line) std::byte room[16384];
    const std::size_t bytes = lay_out(arena());
    workspace memory = bytes <= sizeof room ? workspace() : workspace(bytes);
    if (bytes > sizeof room && memory.data() == nullptr) memory = workspace::reserve();
    lay_out(arena(bytes <= sizeof room ? room : memory.data()));

    if (copies_triangle) args.t = copy_triangle(triangle, p.t, p.n, p.stored, p.unit_diagonal);
    // A lower triangle is an upper one with its rows and columns in reverse.
    const bool reverses = p.stored == part::lower;
    if (reverses) args.t = {args.t.at(p.n - 1, p.n - 1), -args.t.rs, -args.t.cs};
    if constexpr (is_complex<T>) {
        for (index_t j = 0; p.solves && !p.unit_diagonal && j < p.n; ++j)
            pivots[j] = invert(p.conj ? std::conj(*args.t.at(j, j)) : *args.t.at(j, j));
    }

    for (index_t i = 0, rows = 0; i < p.m; i += rows) {
        rows = next_panel_rows(p.m - i, mr, kernels.lanes);
        const index_t padded = std::max<index_t>(rows, kernels.lanes);
        const strided<T> x = p.x.from(i, 0);
        const bool in_place = x.rs == 1 && rows == padded;
        const strided<T> tiles = in_place ? x : strided<T>{panel, 1, mr};
        if (!in_place) {
            kernels.copy(panel, mr, x.untyped(), rows, p.n);
            pad_rows(panel, mr, rows, padded, p.n);
        }
        args.x = tiles.at(0, reverses ? p.n - 1 : 0);
        args.ldx = reverses ? -tiles.cs : tiles.cs;
        (p.solves ? kernels.solve : kernels.multiply_triangle)(args, padded);
        if (!in_place) copy_matrix(kernels, x, {panel, 1, mr}, rows, p.n);
    }
}

}  // namespace pentad::detail
