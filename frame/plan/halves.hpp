// Cuts a problem that has a triangle into two of half its order, and the plain products between them.
#pragma once

#include "frame/plan/problem.hpp"

namespace pentad::detail {

inline operand block_of(operand x, range rows, range cols) {
    if (x.data != nullptr) x.data = x.at(rows.first, cols.first);
    x.rows = rows.size(), x.cols = cols.size();
    return x;
}

/// C(rows, cols) = alpha A(rows, depth) B(depth, cols) + beta C(rows, cols)
inline problem block_of(problem p, range rows, range cols, range depth) {
    p.a = block_of(p.a, rows, depth), p.b = block_of(p.b, depth, cols), p.c = block_of(p.c, rows, cols);
    return p;
}

class halves {
public:
    /// A triangle on the right is one on the left of the transposed problem.
    explicit halves(const problem& given) : p_(given.b.stored == part::whole ? given : transposed(given)) {
        const range upper = {0, p_.m() / 2};
        const range lower = {upper.last, p_.m()};
        const bool is_lower = p_.a.stored == part::lower || p_.c.stored == part::lower;
        cols_ = is_lower ? upper : lower;
        rows_ = is_lower ? lower : upper;
    }

    /// With the block that the triangle has off its diagonal.
    problem between() const {
        problem plain = p_.c.stored == part::whole ? block_of(p_, rows_, {0, p_.n()}, cols_)
                                                   : block_of(p_, rows_, cols_, {0, p_.k()});
        plain.op = operation::gemm;
        for (operand* x : {&plain.a, &plain.c})
            x->stored = part::whole, x->hermitian = x->unit_diagonal = false;
        return plain;
    }

    /// Calls run(problem) for each piece, in an order that computes the whole.
    template <class Run>
    void for_each(const Run& run) const {
        problem plain = between();
        if (p_.op == operation::trsm) {
            run(on_diagonal(cols_));
            plain.alpha = scalar(-1), plain.beta = p_.alpha;
            run(plain);
            problem last = on_diagonal(rows_);
            last.alpha = scalar(1);
            return run(last);
        }
        if (p_.c.stored == part::whole) plain.beta = scalar(1);
        // In trmm, the rows that the plain product reads are overwritten last.
        run(on_diagonal(rows_));
        run(plain);
        run(on_diagonal(cols_));
        if (!is_among(p_.op, symmetric_products)) return;
        plain.a = mirrored(plain.a, p_.op);
        plain.b = block_of(p_.b, rows_, {0, p_.n()});
        plain.c = block_of(p_.c, cols_, {0, p_.n()});
        run(plain);
    }

private:
    problem on_diagonal(range half) const {
        return p_.c.stored == part::whole ? block_of(p_, half, {0, p_.n()}, half)
                                          : block_of(p_, half, half, {0, p_.k()});
    }

    any_scalar scalar(int value) const {
        return with_blas_type(p_.sum, [&]<class T>(T) { return any_scalar(T(value)); });
    }

    problem p_;
    range rows_, cols_;  // of that block
};

}  // namespace pentad::detail
