// Calls the microkernel one tile late, which is how each call knows the operands of the next.
#pragma once

#include "frame/loops/staging.hpp"

namespace pentad::detail {

template <class T>
class tile_queue {
public:
    using sum = sum_t<T>;

    struct tile {
        const std::byte* a;
        const std::byte* b;
        sum* c;
        index_t ldc;
        range rows, cols, depth;
    };

    /// `buffer` has room for one tile, if the job updates a triangle.
    tile_queue(const job<T>& work, sum* buffer) : work_(work), buffer_(buffer) {
        args_.alpha = work.alpha;
        if constexpr (std::is_same_v<T, int8>) {
            args_.a_zero = work.a_traits.zero_point - (work.a_traits.is_unsigned ? 128 : 0);
            args_.b_zero = work.b_traits.zero_point - (work.b_traits.is_unsigned ? 128 : 0);
        } else if constexpr (is_complex<T>) {
            args_.conj_a = work.conj_a;
            args_.conj_b = work.conj_b;
        }
    }

    /// Computes the tile before this one. Until the next push or flush, the panels of `next` are not read,
    /// and all others are free to be overwritten.
    [[gnu::always_inline]] void push(const tile& next) {
        const bool on_diagonal = work_.meets_diagonal(next.rows, next.cols);
        sum* const c = on_diagonal ? buffer_ : next.c;
        const index_t ldc = on_diagonal ? work_.kernel.mr : next.ldc;
        if (waiting_) compute({next.a, next.b, c, next.rows.size(), next.cols.size(), ldc});

        args_.m = next.rows.size(), args_.n = next.cols.size(), args_.k = next.depth.size();
        args_.a = reinterpret_cast<const T*>(next.a), args_.b = reinterpret_cast<const T*>(next.b);
        args_.c = c, args_.ldc = ldc;
        args_.beta = work_.beta_at(next.depth.first);
        waiting_ = true;
        plain_ = !on_diagonal && (work_.after == nullptr || next.depth.last != work_.k);
        if (!plain_) tile_ = next;
    }

    /// Pushes the whole tiles in the `rows` below the last one, if that was a plain one, and returns their
    /// count. Only two addresses change from one to the next, which is what a short k has time for.
    [[gnu::always_inline]] index_t push_alike(index_t rows, index_t a_stride) {
        const index_t mr = work_.kernel.mr;
        const auto run = work_.kernel.run;
        auxinfo_t next{args_.a, args_.b, args_.c, args_.m, args_.n, args_.ldc};
        index_t count = 0;
        for (rows = plain_ ? rows : 0; rows >= mr; rows -= mr, ++count) {
            const auto* const a =
                reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(args_.a) + a_stride);
            sum* const c = args_.c + mr;
            next.a_next = a, next.c_next = c;
            run(args_, next);
            args_.a = a, args_.c = c;
        }
        return count;
    }

    /// Computes the last tile of a task, whose hints name its own operands.
    void flush() {
        if (waiting_) compute({args_.a, args_.b, args_.c, args_.m, args_.n, args_.ldc});
        waiting_ = false;
    }

private:
    [[gnu::always_inline]] void compute(const auxinfo_t& next) {
        if (plain_) return work_.kernel.run(args_, next);
        compute_special(next);
    }

    [[gnu::noinline]] void compute_special(const auxinfo_t& next) {
        if (work_.updated == part::whole) {
            work_.kernel.run(args_, next);
            return work_.finish(tile_.c, tile_.ldc, tile_.rows, tile_.cols);
        }
        if constexpr (std::is_same_v<T, sum>) {
            const kernel_slots<T>* slots = work_.kernel.slots;
            const strided<sum> c{tile_.c, 1, tile_.ldc};
            if (work_.mirrored_product || slots == nullptr || slots->row_panel == nullptr) {
                tile_args<T> apart = args_;
                apart.alpha = apart.beta = sum{1};
                clear_for_sums(buffer_, apart.ldc * apart.n);
                work_.kernel.run(apart, next);
                return fold_updated(work_, c, {buffer_, 1, apart.ldc}, tile_.rows, tile_.cols, args_.beta);
            }
            const product<T> p{0,
                               0,
                               args_.k,
                               {args_.a, 1, work_.kernel.mr},
                               {args_.b, work_.kernel.nr, 1},
                               c,
                               args_.alpha,
                               args_.beta,
                               work_.conj_a,
                               work_.conj_b};
            column_by_column(work_, tile_.rows, tile_.cols, [&](range rows, range column) {
                const index_t i = rows.first - tile_.rows.first;
                const index_t j = column.first - tile_.cols.first;
                slots->row_panel(p, p.a.at(i, 0), p.b.at(0, j), c.at(i, j), rows.size(), 1);
            });
        }
    }

    const job<T>& work_;
    sum* buffer_;
    tile_args<T> args_{};
    tile tile_{};  // kept only for a diagonal or an epilogue
    bool waiting_ = false, plain_ = true;
};

}  // namespace pentad::detail
