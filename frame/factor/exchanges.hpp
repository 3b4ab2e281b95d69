// Exchanges rows: LAPACK's laswp.
#pragma once

#include <cstring>
#include <span>

#include "frame/factor/blas.hpp"
#include "frame/factor/calls.hpp"
#include "frame/plan/caches.hpp"

namespace pentad::detail {

/// Two rows, as offsets in a column.
struct row_pair {
    index_t first, second;
};

/// As bytes, since integer registers have twice the stores.
template <int Columns, class T>
void exchange_in_columns(T* top, index_t ld, std::span<const row_pair> pairs, index_t ahead) {
    using bytes = std::array<std::byte, sizeof(T)>;
    for (const auto [first, second] : pairs) {
#pragma GCC unroll 4
        for (int j = 0; j < Columns; ++j) {
            T* const column = top + j * ld;
            if (ahead != 0) __builtin_prefetch(column + ahead + second);
            bytes x;
            bytes y;
            std::memcpy(&x, column + first, sizeof x), std::memcpy(&y, column + second, sizeof y);
            std::memcpy(static_cast<void*>(column + first), &y, sizeof y),
                std::memcpy(static_cast<void*>(column + second), &x, sizeof x);
        }
    }
}

/// Takes these steps of the list, in order or `backward`, on this thread.
template <class T>
void exchange_rows(const matrix_view<T>& a, const exchange_list& list, range steps, bool backward,
                   index_t cache_bytes) {
    constexpr index_t most = 512;
    constexpr int group = 4;
    // The hardware cannot guess the rows, so in a large matrix those of the next columns are prefetched.
    const index_t ahead = a.cols * a.col_stride * index_t{sizeof(T)} > cache_bytes ? group * a.col_stride : 0;
    row_pair pairs[most];
    for (const range some : blocks({0, steps.size()}, most)) {
        std::size_t count = 0;
        for (index_t i = some.first; i < some.last; ++i) {
            const index_t row = backward ? steps.last - 1 - i : steps.first + i;
            const index_t other = list[row];
            pairs[count] = {row * a.row_stride, other * a.row_stride};
            count += other != row ? 1 : 0;
        }
        index_t j = 0;
        for (; count > 0 && j + group <= a.cols; j += group) {
            ahead != 0 ? exchange_in_columns<group>(&a(0, j), a.col_stride, {pairs, count}, ahead)
                       : exchange_in_columns<group>(&a(0, j), a.col_stride, {pairs, count}, 0);
        }
        for (; count > 0 && j < a.cols; ++j) exchange_in_columns<1>(&a(0, j), 0, {pairs, count}, 0);
    }
}

template <class T>
void exchange_rows(const engine_blas<T>& blas, const matrix_view<T>& a, const exchange_list& list,
                   range steps, bool backward = false) {
    const index_t l2 = blas.available().tuning->caches.l2;
    if (blas.available().threads == 1) return exchange_rows(a, list, steps, backward, l2);
    // Each element brings a cache line with it.
    blas.crew_for(capped(a.cols) * capped(steps.size()) * cache_line)
        .for_each_share(a.cols, 4,
                        [&](range cols) { exchange_rows(columns(a, cols), list, steps, backward, l2); });
}

}  // namespace pentad::detail
