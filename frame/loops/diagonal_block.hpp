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

/// For the tiles, a lower triangle is an upper one with its rows and columns in reverse. `t` is the
/// job's, or a copy of it. There is room for n `pivots`.
template <class T>
[[gnu::always_inline]] inline triangle_args<T> upper_form(const triangular_job<T>& p, strided<const T> t,
                                                          pivot<T>* pivots) {
    const index_t corner = p.stored == part::lower ? p.n - 1 : 0;
    const index_t sign = p.stored == part::lower ? -1 : 1;
    const strided<const T> upper = {t.at(corner, corner), sign * t.rs, sign * t.cs};
    if constexpr (is_complex<T>) {
        for (index_t j = 0; p.solves && !p.unit_diagonal && j < p.n; ++j)
            pivots[j] = invert(p.conj ? std::conj(*upper.at(j, j)) : *upper.at(j, j));
    }
    return {p.n, nullptr, 0, nullptr, upper, pivots, p.alpha, p.conj, p.unit_diagonal};
}

template <class T>
[[gnu::always_inline]] inline void point_at(triangle_args<T>& args, strided<T> x, part stored) {
    args.x = x.at(0, stored == part::lower ? args.n - 1 : 0);
    args.ldx = stored == part::lower ? -x.cs : x.cs;
}

template <class T>
void run_row_panels(const triangular_job<T>& p, const typed_sum_kernels<T>& kernels, bool copies_triangle) {
    const index_t mr = kernels.panel_rows;
    T* scratch = nullptr;
    T* panel = nullptr;
    T* triangle = nullptr;
    pivot<T>* pivots = nullptr;
    const auto lay_out = [&](arena memory) {
        scratch = memory.take<T>(mr * p.n);
        panel = memory.take<T>(mr * p.n);
        pivots = memory.take<pivot<T>>(p.n);
        triangle = memory.take<T>(copies_triangle ? padded_stride<T>(p.n) * p.n : 0);
        return memory.used();
    };
    alignas(cache_line) std::byte room[16384];
    const std::size_t bytes = lay_out(arena());
    workspace memory = bytes <= sizeof room ? workspace() : workspace(bytes);
    if (bytes > sizeof room && memory.data() == nullptr) memory = workspace::reserve();
    lay_out(arena(bytes <= sizeof room ? room : memory.data()));

    triangle_args<T> args = upper_form(
        p, copies_triangle ? copy_triangle(triangle, p.t, p.n, p.stored, p.unit_diagonal) : p.t, pivots);
    args.scratch = scratch;
    for (index_t i = 0, rows = 0; i < p.m; i += rows) {
        rows = next_panel_rows(p.m - i, mr, kernels.lanes);
        const index_t padded = std::max<index_t>(rows, kernels.lanes);
        const strided<T> x = p.x.from(i, 0);
        const bool in_place = x.rs == 1 && rows == padded;
        if (!in_place) {
            kernels.copy(panel, mr, x.untyped(), rows, p.n);
            pad_rows(panel, mr, rows, padded, p.n);
        }
        point_at(args, in_place ? x : strided<T>{panel, 1, mr}, p.stored);
        (p.solves ? kernels.solve : kernels.multiply_triangle)(args, padded);
        if (!in_place) copy_matrix(kernels, x, {panel, 1, mr}, rows, p.n);
    }
}

template <class T>
[[gnu::always_inline]] inline void run_diagonal_block(const triangular_job<T>& p,
                                                      const typed_sum_kernels<T>& kernels,
                                                      bool copies_triangle) {
    if (p.n > small_triangle_order) return run_row_panels(p, kernels, copies_triangle);
    alignas(pivot<T>) std::byte pivots[small_triangle_order * sizeof(pivot<T>)];
    triangle_args<T> args = upper_form(p, p.t, reinterpret_cast<pivot<T>*>(pivots));
    point_at(args, p.x, p.stored);
    (p.solves ? kernels.solve_small : kernels.multiply_small_triangle)(args, p.m, p.x.rs);
}

}  // namespace pentad::detail
