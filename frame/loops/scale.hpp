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

template <class Sum>
class scale_loops {
public:
    scale_loops(const job<Sum>& work, arena& /*memory*/) : work_(work) {}

    void run(const region<Sum>& task) const {
        const Sum beta = work_.beta;
        clear_imaginary_diagonal(work_.output, task.c, task.rows, task.cols);
        for (const range column : blocks(task.cols, 1)) {
            const range rows = task.rows & work_.rows_in(column);
            if (rows.empty()) continue;
            Sum* const c = task.c_at(rows.first, column.first);
            for (index_t i = 0; beta != Sum{1} && i < rows.size(); ++i)
                c[i * task.c.rs] = times_beta(beta, c[i * task.c.rs]);
            clear_imaginary_diagonal(work_.output, strided<Sum>{c, task.c.rs, task.c.cs}, rows, column);
            if (work_.after != nullptr) work_.finish(c, task.c.cs, rows, column);
        }
    }

    void flush() {}

private:
    const job<Sum>& work_;
};

}  // namespace pentad::detail
