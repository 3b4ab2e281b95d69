// Buffers that stand in for a block of C: where its strides do not suit the tiles, and on a diagonal.
#pragma once

#include <cstring>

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
        if (to.rs == 1 && from.rs == 1) {
            std::memcpy(out, in, live.size() * sizeof(Sum));
        } else {
            for (index_t i = 0; i < live.size(); ++i) out[i * to.rs] = in[i * from.rs];
        }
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

/// Calls compute() on a copy of a tile that the diagonal crosses, so that the other triangle is never
/// touched.
template <class T, class Sum, class Compute>
void through_buffer(const job<T>& work, strided<Sum> c, strided<Sum> buffer, range rows, range cols, Sum beta,
                    Compute compute) {
    if (beta != Sum{}) {
        std::fill_n(buffer.data, cols.size() * buffer.cs, Sum{});
        copy_updated(work, buffer, c, rows, cols);
        clear_imaginary_diagonal(work, buffer, rows, cols);
    }
    compute();
    clear_imaginary_diagonal(work, buffer, rows, cols);
    copy_updated(work, c, buffer, rows, cols);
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
