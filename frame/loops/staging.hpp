// Buffers that stand in for a block of C: where its strides do not suit the tiles, and on a diagonal.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

/// Copies between any two m x n matrices, with vector code if `to` has a unit stride.
template <class Sum>
[[gnu::always_inline]] inline void copy_matrix(const sum_kernels& sums, strided<Sum> to, strided<Sum> from,
                                               index_t m, index_t n) {
    if (to.rs == 1) return sums.copy(to.data, to.cs, from.untyped(), m, n);
    if (to.cs == 1) return sums.copy(to.data, to.rs, from.transposed().untyped(), n, m);
    for (index_t j = 0; j < n; ++j) {
        for (index_t i = 0; i < m; ++i) *to.at(i, j) = *from.at(i, j);
    }
}

/// Copies the elements of C(rows, cols) that the job updates. `to` and `from` start at that block's corner.
template <class Sum>
void copy_updated(const job<Sum>& work, strided<Sum> to, strided<Sum> from, range rows, range cols) {
    if (work.updated == part::whole) return copy_matrix(work.sums, to, from, rows.size(), cols.size());
    for (index_t j = cols.first; j < cols.last; ++j) {
        const range live = rows & work.rows_in({j, j + 1});
        if (live.empty()) continue;
        Sum* const out = to.at(live.first - rows.first, j - cols.first);
        const Sum* const in = from.at(live.first - rows.first, j - cols.first);
        for (index_t i = 0; i < live.size(); ++i) out[i * to.rs] = in[i * from.rs];
    }
}

template <class Sum>
void clear_imaginary_diagonal(const operand& output, strided<Sum> c, range rows, range cols) {
    if constexpr (is_complex<Sum>) {
        const range diagonal = output.hermitian ? rows & cols : range{};
        for (index_t d = diagonal.first; d < diagonal.last; ++d)
            c.at(d - rows.first, d - cols.first)->imag(0);
    }
}

/// Readies a buffer for tiles that run with alpha = beta = 1, so that it receives their sums exactly. The
/// zero that changes nothing it is added to is -0, or +0 when rounding down.
template <class Sum>
void clear_for_sums(Sum* buffer, index_t count) {
    using real = real_t<Sum>;
    const volatile real one = 1;
    const real zero = -(one - 1);
    constexpr index_t line = cache_line / sizeof(real);
    auto* const reals = reinterpret_cast<real*>(buffer);
    for (index_t i = 0; i < count * parts<Sum>; i += line)
        std::fill_n(reals + i, line, zero);  // arenas pad to lines
}

template <class Sum>
fold_args<Sum> triangle_fold(part updated, strided<Sum> c, strided<Sum> sums, range rows, range cols,
                             Sum alpha, Sum beta) {
    const index_t diagonal = cols.first - rows.first;
    return {.c = c.data,
            .ldc = c.cs,
            .sums = sums.data,
            .ld = sums.cs,
            .m = rows.size(),
            .n = cols.size(),
            .top = updated == part::lower ? diagonal : -cols.size(),
            .bottom = updated == part::upper ? diagonal + 1 : rows.size(),
            .alpha = alpha,
            .beta = beta};
}

/// Folds sums that were computed apart into the updated elements of C(rows, cols), as the tiles would have.
template <class Sum>
void fold_updated(const job<Sum>& work, strided<Sum> c, strided<Sum> sums, range rows, range cols, Sum beta) {
    const auto fold =
        work.tiles().fold != nullptr ? work.tiles().fold : work.tuning.template sums_of<Sum>().fold;
    clear_imaginary_diagonal(work.output, c, rows, cols);
    fold(triangle_fold(work.updated, c, sums, rows, cols, work.alpha, beta));
    clear_imaginary_diagonal(work.output, c, rows, cols);
}

/// Calls compute(rows, column) for just the updated rows of each column. That is slower than a buffer, but
/// the other triangle's products are never formed, so they cannot raise a flag.
template <class Sum, class Compute>
void column_by_column(const job<Sum>& work, range rows, range cols, Compute compute) {
    for (const range column : blocks(cols, 1)) {
        if (const range live = rows & work.rows_in(column); !live.empty()) compute(live, column);
    }
}

}  // namespace pentad::detail
