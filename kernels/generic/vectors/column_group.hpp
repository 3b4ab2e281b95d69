// A few columns of a matrix, read side by side from top to bottom. All of level 2 is made of these.
#pragma once

#include "kernels/generic/vectors/number.hpp"
#include "kernels/generic/vectors/reduce.hpp"

namespace pentad::kernels {
namespace {

template <int Columns>
using group_of = std::integral_constant<int, Columns>;

/// A scalar that the compiler knows.
template <class T>
inline constexpr T unity = 1;

/// Walks the columns of a matrix with additions alone.
template <class T>
struct column_cursor {
    T* top;
    index_t step, growth;

    PENTAD_INLINE column_cursor(const column_matrix<T>& a, index_t row, index_t col)
        : top(a.column(col) + row), step(a.step + col * a.growth), growth(a.growth) {}

    PENTAD_INLINE T* take() {
        T* const taken = top;
        top += step, step += growth;
        return taken;
    }
};

template <class Isa, class T, int Columns>
struct column_group {
    using V = widest<Isa, T>;
    using real = real_t<T>;
    using element = number<Isa, T>;
    using dot_chains = column<V, Columns * parts<T>>;

    T* top[Columns];

    explicit column_group(column_cursor<T>& next) {
        PENTAD_UNROLL
        for (int j = 0; j < Columns; ++j) top[j] = opaque(next.take());
    }
    column_group(const column_matrix<T>& a, index_t row, index_t col) {
        column_cursor<T> next(a, row, col);
        *this = column_group(next);
    }

    /// An element for each column, held in registers.
    struct weights {
        factor<Isa, T> of[Columns];

        weights(stepped<const T> x, bool conjugates_a) {
            PENTAD_UNROLL
            for (int j = 0; j < Columns; ++j) {
                of[j] = factor<Isa, T>::of(element::at(x.at(j)), conjugates_a);
                // So that the parts are swapped once in the sum, and not in each column.
                if constexpr (is_complex<T>) of[j].crossed = V::swap_parts(of[j].crossed);
            }
        }
    };

    /// `start` plus the weighted sum of the columns, over one run of rows. Calls also(j) while column j is
    /// loaded.
    template <class N, int MV>
    tile<N, MV, 1> weighted(const column<N, MV>& start, index_t at, const weights& x,
                            const auto& also) const {
        auto sums = tile<N, MV, parts<T>>::zero();
        sums.col[0] = start;
        PENTAD_UNROLL
        for (int j = 0; j < Columns; ++j) {
            const auto a = column<N, MV>::load(reals(top[j]) + at);
            sums.col[0].add_product(a, narrowed<N>(x.of[j].direct));
            if constexpr (is_complex<T>) sums.col[1].add_product(a, narrowed<N>(x.of[j].crossed)), a.keep();
            also(j);
        }
        if constexpr (is_complex<T>) sums.col[0] = sums.col[0] + sums.col[1].swap_parts();
        return {{sums.col[0]}};
    }

    /// y = alpha A x + beta y, over m rows.
    void add(index_t m, const T& alpha, stepped<const T> x, const T& beta, T* y, bool conjugates_a) const {
        const weights held(x, conjugates_a);
        const auto pass = [&](const auto& finish) {
            for_each_run<Isa, T, 4 / parts<T>>(m, [&]<class N, int MV>(run<N, MV>, index_t at) {
                finish(weighted(column<N, MV>::zero(), at, held, [](int) {}), reals(y) + at);
            });
        };
        // Complex scalars take too many tests for each run. So where beta is one, as it is after the first
        // group, these loops do what scale_into would.
        if constexpr (is_complex<T> && Columns > 2) {
            if (only_adds(alpha, beta))
                return pass([]<class N, int MV>(const tile<N, MV, 1>& sums, real* to) {
                    (sums.col[0] + column<N, MV>::load(to)).store(to);
                });
            if (only_adds(unity<T>, beta) && !are_zero(reals(&alpha)[1])) {
                const auto times_alpha = factor<Isa, T>::of(element::at(&alpha));
                return pass([&]<class N, int MV>(const tile<N, MV, 1>& sums, real* to) {
                    auto total = column<N, MV>::load(to);
                    times_alpha.add_product(total, sums.col[0]);
                    total.store(to);
                });
            }
        }
        pass([&]<class N, int MV>(const tile<N, MV, 1>& sums, real* to) {
            sums.scale_into(to, 0, (MV - 1) * N::lanes, alpha, beta);
        });
    }

    /// y = alpha A' x + beta y, over m rows.
    void dot(index_t m, const T& alpha, const T* x, const T& beta, T* y, bool conjugates_a) const {
        constexpr int count = Columns * parts<T>;
        const auto step = [&](dot_chains& chains, auto here) {
            const auto lanes = here(x);
            PENTAD_UNROLL
            for (int j = 0; j < Columns; ++j) add_to_dot<T>(chains, j, here(top[j]), lanes);
        };
        fold_dots(reduce<Isa, T, (count == 1 ? 4 : 8 / count), count>(m, step), alpha, beta, y, conjugates_a);
    }

    static void fold_dots(const column<segment_of<V>, Columns * parts<T>>& chains, const T& alpha,
                          const T& beta, T* y, bool conjugates_a) {
        [&]<class N, int MV>(const tile<N, MV, 1>& totals) {
            totals.scale_into(reals(y), 0, (MV - 1) * N::lanes, alpha, beta);
        }(dot_totals<T>(chains, conjugates_a));
    }
};

/// The rows that columns [first, first + width) of a triangle all have, beside their block on the diagonal.
struct rows_beside {
    index_t first, count;

    template <class T>
    PENTAD_INLINE rows_beside(const column_matrix<T>& a, part stored, index_t col, index_t width)
        : first(a.first_row(stored == part::lower ? col + width : col)),
          count(a.end_row(stored == part::upper ? col - 1 : col) - first) {}
};

/// Calls step(group_of<N>, first column) for all the columns of a triangle or a band, from the left or from
/// the right. Columns that are left over come singly, where the triangle is shortest. So do those of a band,
/// which have few rows in common.
template <int Columns, class T, class Step>
void for_each_group(const column_matrix<T>& a, part stored, bool from_left, const Step& step) {
    const bool is_band = stored == part::upper ? a.top > 1 - a.cols : a.bottom < a.rows;
    const index_t grouped = is_band ? 0 : a.cols & -Columns;
    const index_t groups_start = (stored == part::upper) == from_left ? a.cols - grouped : 0;
    for (index_t done = 0; done < a.cols;) {
        if (done >= groups_start && done < groups_start + grouped) {
            step(group_of<Columns>{}, from_left ? done : a.cols - done - Columns);
            done += Columns;
        } else {
            step(group_of<1>{}, from_left ? done : a.cols - done - 1);
            ++done;
        }
    }
}

/// The row in which a column of a triangle meets the diagonal. It may lie outside this piece of the matrix.
template <class T>
PENTAD_INLINE index_t diagonal_row(const column_matrix<T>& a, part stored, index_t col) {
    return col + (stored == part::lower ? a.top : a.bottom - 1);
}

}  // namespace
}  // namespace pentad::kernels
