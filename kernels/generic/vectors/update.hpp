// The kernel of ger, syr, syr2 and their relatives.
#pragma once

#include "kernels/generic/vectors/column_group.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct vector_update {
    static void apply(const matrix_vector<T>& p) noexcept { p.y_down == nullptr ? sweep<1>(p) : sweep<2>(p); }

private:
    using element = number<Isa, T>;
    using real = real_t<T>;

    template <int Rank>
    [[gnu::noinline, gnu::flatten]] static void sweep(const matrix_vector<T>& p) {
        for_each_group<4 / parts<T>>(p.a, p.stored, true, [&]<int Columns>(group_of<Columns>, index_t j) {
            update<Rank, Columns>(p, j);
        });
    }

    template <int Rank, int Columns>
    static void update(const matrix_vector<T>& p, index_t first) {
        const column_group<Isa, T, Columns> a(p.a, 0, first);
        const real* const down[] = {reals(p.x_down), reals(p.y_down)};
        const stepped<const T> across[] = {p.y_across, p.x_across};
        factor<Isa, T> weight[Columns][Rank];
        PENTAD_UNROLL
        for (int k = 0; k < Columns * Rank; ++k) {
            const int term = k % Rank;
            const element x = element::at(across[term].at(first + k / Rank)).conjugated_if(p.conjugate);
            weight[k / Rank][term] =
                factor<Isa, T>::of(x.scaled_by(element::at(&p.alpha).conjugated_if(term == 1)));
        }
        /// Columns [from, to) of the group, over one run of rows.
        const auto add = [&]<class N, int MV>(run<N, MV>, index_t at, int from, int to) {
            column<N, MV> terms[Rank];
            PENTAD_UNROLL
            for (int term = 0; term < Rank; ++term) terms[term] = column<N, MV>::load(down[term] + at);
            PENTAD_UNROLL
            for (int j = from; j < to; ++j) {
                auto sums = column<N, MV>::load(reals(a.top[j]) + at);
                PENTAD_UNROLL
                for (int term = 0; term < Rank; ++term) weight[j][term].add_product(sums, terms[term]);
                sums.store(reals(a.top[j]) + at);
            }
        };

        const rows_beside rows(p.a, p.stored, first, Columns);
        for_each_run<Isa, T, (Rank * parts<T> > 2 ? 1 : 2)>(rows.count, [&](auto length, index_t at) {
            add(length, rows.first * parts<T> + at, 0, Columns);
        });

        const index_t diagonal = diagonal_row(p.a, p.stored, first);
        if (p.stored == part::whole || diagonal < 0 || diagonal >= p.a.rows) return;
        constexpr run<one_element<Isa, T>, 1> single;
        PENTAD_UNROLL
        for (int i = 0; i < Columns; ++i) {
            const index_t at = (diagonal + i) * parts<T>;
            const int real_only = is_complex<T> ? 1 : 0;
            p.stored == part::lower ? add(single, at, 0, i + 1 - real_only)
                                    : add(single, at, i + real_only, Columns);
            if constexpr (is_complex<T>) {
                // Only Hermitian triangles are complex. The imaginary part of their diagonal is not computed.
                element sum = {reals(a.top[i])[at]};
                PENTAD_UNROLL
                for (int term = 0; term < Rank; ++term) {
                    const factor<Isa, T>& by = weight[i][term];
                    sum.re += down[term][at] * by.direct[0] + down[term][at + 1] * by.crossed[0];
                }
                sum.store(a.top[i] + diagonal + i);
            }
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
