// Buffers that stand in for a block of C: where its strides do not suit the tiles, and on a diagonal.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

/// Copies between any two m x n matrices, with vector code if `to` has a unit stride.
template <class T>
void copy_matrix(const config& tuning, strided<sum_t<T>> to, strided<const sum_t<T>> from, index_t m,
                 index_t n) {
    using moved = std::conditional_t<std::is_same_v<T, int8>, float, sum_t<T>>;
    const auto copy = sum_slots<T>(tuning).copy;
    auto* const out = reinterpret_cast<moved*>(to.data);
    const strided<const moved> in{reinterpret_cast<const moved*>(from.data), from.rs, from.cs};
    if (to.rs == 1) return copy(out, to.cs, in, m, n);
    if (to.cs == 1) return copy(out, to.rs, in.transposed(), n, m);
    for (index_t j = 0; j < n; ++j) {
        for (index_t i = 0; i < m; ++i) *to.at(i, j) = *from.at(i, j);
    }
}

/// Copies the elements of C(rows, cols) that the job updates. `to` and `from` start at that block's corner.
template <class T, class Sum = sum_t<T>>
void copy_updated(const job<T>& work, strided<Sum> to, strided<Sum> from, range rows, range cols) {
    if (work.updated == part::whole) {
        return copy_matrix<T>(work.tuning, to, {from.data, from.rs, from.cs}, rows.size(), cols.size());
    }
    for (index_t j = cols.first; j < cols.last; ++j) {
        const range live = rows & work.rows_in({j, j + 1});
        if (live.empty()) continue;
        Sum* const out = to.at(live.first - rows.first, j - cols.first);
        const Sum* const in = from.at(live.first - rows.first, j - cols.first);
        for (index_t i = 0; i < live.size(); ++i) out[i * to.rs] = in[i * from.rs];
    }
}

template <class T, class Sum = sum_t<T>>
void clear_imaginary_diagonal(const job<T>& work, strided<Sum> c, range rows, range cols) {
    if constexpr (is_complex<T>) {
        const range diagonal = work.real_diagonal ? rows & cols : range{};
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

/// Folds sums that were computed apart into the updated elements of C(rows, cols), as the tiles would have.
template <class T, class Sum>
void fold_updated(const job<T>& work, strided<Sum> c, strided<Sum> sums, range rows, range cols, Sum beta) {
    const kernel_slots<T>& slots = *(work.kernel.slots != nullptr && work.kernel.slots->fold != nullptr
                                         ? work.kernel
                                         : *work.tuning.template get<T>().companion)
                                        .slots;
    const index_t diagonal = cols.first - rows.first;
    clear_imaginary_diagonal(work, c, rows, cols);
    slots.fold({.c = c.data,
                .ldc = c.cs,
                .sums = sums.data,
                .ld = sums.cs,
                .m = rows.size(),
                .n = cols.size(),
                .top = work.updated == part::lower ? diagonal : -cols.size(),
                .bottom = work.updated == part::upper ? diagonal + 1 : rows.size(),
                .alpha = work.alpha,
                .beta = beta});
    clear_imaginary_diagonal(work, c, rows, cols);
}

/// Calls compute(rows, column) for just the updated rows of each column. That is slower than a buffer, but
/// the other triangle's products are never formed, so they cannot raise a flag.
template <class T, class Compute>
void column_by_column(const job<T>& work, range rows, range cols, Compute compute) {
    for (const range column : blocks(cols, 1)) {
        if (const range live = rows & work.rows_in(column); !live.empty()) compute(live, column);
    }
}

}  // namespace pentad::detail
