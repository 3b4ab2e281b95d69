// C = beta C, for when alpha or k is zero and A and B are not to be read.
#pragma once

#include <cmath>

#include "frame/loops/staging.hpp"

namespace pentad::detail {

/// Rounds as the tiles do.
template <class Sum>
Sum times_beta(Sum beta, const Sum& c) {
    if (beta == Sum{}) return Sum{};
    if constexpr (is_complex<Sum>) {
        const Sum x = c * beta.real();
        if (beta.imag() == 0) return x;
        return {std::fma(-beta.imag(), c.imag(), x.real()), std::fma(beta.imag(), c.real(), x.imag())};
    } else {
        return beta * c;
    }
}

template <class T>
class scale_loops {
public:
    using sum = sum_t<T>;

    scale_loops(const job<T>& work, arena& /*memory*/) : work_(work) {}

    void run(const region<sum>& task) const {
        const sum beta = work_.beta;
        clear_imaginary_diagonal(work_, task.c, task.rows, task.cols);
        for (const range column : blocks(task.cols, 1)) {
            const range rows = task.rows & work_.rows_in(column);
            if (rows.empty()) continue;
            sum* const c = task.c_at(rows.first, column.first);
            for (index_t i = 0; beta != sum{1} && i < rows.size(); ++i)
                c[i * task.c.rs] = times_beta(beta, c[i * task.c.rs]);
            clear_imaginary_diagonal(work_, strided<sum>{c, task.c.rs, task.c.cs}, rows, column);
            if (work_.after != nullptr) work_.finish(c, task.c.cs, rows, column);
        }
    }

    void flush() {}

private:
    const job<T>& work_;
};

}  // namespace pentad::detail
