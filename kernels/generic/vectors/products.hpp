// The kernels of gemv, symv and their relatives.
#pragma once

#include "kernels/generic/vectors/column_group.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct products {
    static void add_columns(const matrix_vector<T>& p) noexcept {
        p.is_band ? add_band(p) : add_groups<widest_group>(p, 0);
    }

    static void dot_columns(const matrix_vector<T>& p) noexcept {
        p.is_band ? dot_band(p) : dot_groups<widest_group>(p, 0);
    }

    [[gnu::noinline, gnu::flatten]] static void add_mirrored(const matrix_vector<T>& p) noexcept {
        for_each_group<widest_group / 2>(p.a, p.stored, true, [&]<int Columns>(group_of<Columns>, index_t j) {
            const index_t diagonal = diagonal_row(p.a, p.stored, j);
            if (diagonal >= 0 && diagonal < p.a.rows) add_diagonal_block<Columns>(p, diagonal, j);
            const rows_beside rows(p.a, p.stored, j, Columns);
            if (rows.count > 0) add_both_ways<Columns>(p, rows, j);
        });
    }

private:
    using V = widest<Isa, T>;
    using element = number<Isa, T>;
    template <int Columns>
    using group = column_group<Isa, T, Columns>;

    /// Their weights fill half of 16 registers, and memory delivers so many streams at full speed.
    static constexpr int widest_group = 8 / parts<T>;

    /// The columns from `first` on, in groups of `Columns` and then in smaller ones.
    template <int Columns>
    [[gnu::noinline, gnu::flatten]] static void add_groups(const matrix_vector<T>& p, index_t first) {
        const T alpha = p.alpha;
        column_cursor<T> next(p.a, 0, first);
        for (; first + Columns <= p.a.cols; first += Columns) {
            const T beta = first == 0 ? p.beta : unity<T>;
            group<Columns>(next).add(p.a.rows, alpha, p.x_across.from(first), beta, p.y_down, p.conjugate);
        }
        if constexpr (Columns > 1) {
            if (first < p.a.cols) add_groups<Columns / 2>(p, first);
        }
    }

    template <int Columns>
    [[gnu::noinline, gnu::flatten]] static void dot_groups(const matrix_vector<T>& p, index_t first) {
        column_cursor<T> next(p.a, 0, first);
        for (; first + Columns <= p.a.cols; first += Columns)
            group<Columns>(next).dot(p.a.rows, p.alpha, p.x_down, p.beta, p.y_across.data + first,
                                     p.conjugate);
        if constexpr (Columns > 1) {
            if (first < p.a.cols) dot_groups<Columns / 2>(p, first);
        }
    }

    /// The columns of a band have few rows in common, so they come singly.
    [[gnu::noinline, gnu::flatten]] static void add_band(const matrix_vector<T>& p) {
        const T alpha = p.alpha;
        for (index_t j = 0; j < p.a.cols; ++j) {
            const rows_beside rows(p.a, part::whole, j, 1);
            if (rows.count <= 0) continue;
            group<1>(p.a, rows.first, j)
                .add(rows.count, alpha, p.x_across.from(j), unity<T>, p.y_down + rows.first, p.conjugate);
        }
    }

    [[gnu::noinline, gnu::flatten]] static void dot_band(const matrix_vector<T>& p) {
        for (index_t j = 0; j < p.a.cols; ++j) {
            const rows_beside rows(p.a, part::whole, j, 1);
            if (rows.count <= 0) continue;
            group<1>(p.a, rows.first, j)
                .dot(rows.count, p.alpha, p.x_down + rows.first, unity<T>, p.y_across.data + j, p.conjugate);
        }
    }

    /// Reads each element once, for itself and for its mirror image.
    template <int Columns>
    static void add_both_ways(const matrix_vector<T>& p, rows_beside rows, index_t j) {
        const group<Columns> a(p.a, rows.first, j);
        const T alpha = p.alpha;
        // The loop is bound by its FMAs, so alpha goes into the weights.
        real_t<T> scaled[Columns * parts<T>];
        PENTAD_UNROLL
        for (int k = 0; k < Columns; ++k)
            element::at(p.x_across.at(j + k))
                .scaled_by(element::at(&alpha))
                .store(reinterpret_cast<T*>(scaled) + k);
        const typename group<Columns>::weights held({reinterpret_cast<const T*>(scaled)}, p.conjugate);
        const T* const x = p.x_down + rows.first;
        real_t<T>* const y = reals(p.y_down + rows.first);
        const auto step = [&]<int Count>(auto& chains, place<V, Count> here) {
            using N = simd<Isa, real_t<T>, Count>;
            const auto lanes = here(x);
            const auto sums = a.weighted(column<N, 1>::load(y + here.at), here.at, held, [&](int k) {
                add_to_dot<T>(chains, k, here(a.top[k]), lanes);
                V::keep(here(a.top[k]));
            });
            sums.col[0].store(y + here.at);
        };
        constexpr int count = Columns * parts<T>;
        a.fold_dots(reduce<Isa, T, 2 / parts<T>, count>(rows.count, step), alpha, unity<T>,
                    p.y_across.data + j, !p.conjugate);
    }

    template <int Columns>
    static void add_diagonal_block(const matrix_vector<T>& p, index_t row, index_t col) {
        const group<Columns> a(p.a, row, col);
        const bool is_lower = p.stored == part::lower;
        element x[Columns];
        element sums[Columns];
        PENTAD_UNROLL
        for (int i = 0; i < Columns; ++i) {
            x[i] = element::at(p.x_down + row + i);
            // Only Hermitian matrices are complex, and the imaginary part of their diagonal is ignored.
            sums[i] = x[i] * *reals(a.top[i] + i);
            PENTAD_UNROLL
            for (int j = 0; j < i; ++j) {
                const element below = element::at(is_lower ? a.top[j] + i : a.top[i] + j)
                                          .conjugated_if(p.conjugate == is_lower);
                sums[i] = sums[i].plus_product(below, x[j]);
                sums[j] = sums[j].plus_product(below.conjugated_if(true), x[i]);
            }
        }
        PENTAD_UNROLL
        for (int i = 0; i < Columns; ++i) {
            T* const y = p.y_across.data + col + i;
            (element::at(y) + sums[i].scaled_by(element::at(&p.alpha))).store(y);
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
