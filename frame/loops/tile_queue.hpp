// Calls the microkernel one tile late, which is how each call knows the operands of the next.
//
// Working out the next tile ahead of time would repeat every loop's bounds and every rule for skipping a
// tile. Holding one tile back gives the true answer across all of them. The price is a copy of its arguments.
#pragma once

#include "frame/loops/ragged_tile.hpp"
#include "frame/loops/staging.hpp"

namespace pentad::detail {

template <class Sum>
class tile_queue {
public:
    struct tile {
        const std::byte* a;
        const std::byte* b;
        Sum* c;
        index_t ldc;
        range rows, cols, depth;
    };

    /// `buffer` has room for one tile, if the job updates a triangle.
    tile_queue(const job<Sum>& work, Sum* buffer)
        : work_(work),
          run_(work.tiles().run),
          buffer_(buffer),
          args_(common_tile_args(work.alpha, work.a, work.b)),
          unit_(work.by()) {}

    /// Before the first push.
    void enter() { unit_.enter(); }

    /// Computes the tile before this one. Until the next push or flush, the panels of `next` are not read,
    /// and all others are free to be overwritten.
    [[gnu::always_inline]] void push(const tile& next) {
        const bool on_diagonal = work_.meets_diagonal(next.rows, next.cols);
        Sum* const c = on_diagonal ? buffer_ : next.c;
        const index_t ldc = on_diagonal ? work_.by().mr : next.ldc;
        if (waiting_) compute({next.a, next.b, c, next.rows.size(), next.cols.size(), ldc});

        args_.m = next.rows.size(), args_.n = next.cols.size(), args_.k = next.depth.size();
        args_.a = reinterpret_cast<const Sum*>(next.a), args_.b = reinterpret_cast<const Sum*>(next.b);
        args_.c = c, args_.ldc = ldc;
        args_.beta = work_.beta_at(next.depth.first);
        waiting_ = true;
        plain_ = !on_diagonal && !work_.is_ragged(next.rows, next.cols, next.depth) &&
                 (work_.after == nullptr || next.depth.last != work_.k);
        if (!plain_) tile_ = next;
    }

    /// Pushes the whole tiles in the `rows` below the last one, if that was a plain one, and returns their
    /// count. Only two addresses change from one to the next, which is what a short k has time for.
    [[gnu::always_inline]] index_t push_alike(index_t rows, index_t a_stride, index_t b_stride) {
        const index_t mr = work_.by().mr;
        const auto run = run_;
        const auto run_paced = work_.tiles().run_paced;
        auxinfo_t next{args_.a, args_.b, args_.c, args_.m, args_.n, args_.ldc};
        const index_t b_share = run_paced != nullptr && rows >= mr ? b_stride * mr / rows : 0;
        const auto* later_b = reinterpret_cast<const std::byte*>(args_.b) + b_stride;
        index_t count = 0;
        for (rows = plain_ ? rows : 0; rows >= mr; rows -= mr, ++count) {
            const auto* const a =
                reinterpret_cast<const Sum*>(reinterpret_cast<const std::byte*>(args_.a) + a_stride);
            Sum* const c = args_.c + mr;
            next.a_next = a, next.c_next = c;
            if (run_paced == nullptr) {
                run(args_, next);
            } else {
                next.b_next = later_b + count * b_share;
                run_paced(args_, next, b_share);
            }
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
        if (plain_) return run_(args_, next);
        compute_special(next);
    }

    [[gnu::noinline]] void compute_special(const auxinfo_t& next) {
        if constexpr (!std::is_integral_v<Sum>) {
            if (work_.is_trmm)
                return run_ragged_tile(work_, args_, tile_.rows, tile_.cols, tile_.depth, next);
        }
        if (work_.updated == part::whole) {
            run_(args_, next);
            return work_.finish(tile_.c, tile_.ldc, tile_.rows, tile_.cols, unit_);
        }
        const auto row_panel = work_.tiles().row_panel;
        const strided<Sum> c{tile_.c, 1, tile_.ldc};
        if (work_.has_mirrored_product() || row_panel == nullptr) {
            tile_args<Sum> apart = args_;
            apart.alpha = apart.beta = Sum{1};
            clear_for_sums(buffer_, apart.ldc * apart.n);
            run_(apart, next);
            return fold_updated(work_, c, {buffer_, 1, apart.ldc}, tile_.rows, tile_.cols, args_.beta);
        }
        const product<Sum> p{
            0, 0,           args_.k,    {args_.a, 1, work_.by().mr}, {args_.b, work_.by().nr, 1},
            c, args_.alpha, args_.beta, work_.a.conjugate,           work_.b.conjugate};
        column_by_column(work_, tile_.rows, tile_.cols, [&](range rows, range column) {
            const index_t i = rows.first - tile_.rows.first;
            const index_t j = column.first - tile_.cols.first;
            row_panel(p, p.a.at(i, 0), p.b.at(0, j), c.at(i, j), rows.size(), 1);
        });
    }

    const job<Sum>& work_;
    decltype(tile_set<Sum>::run) run_;
    Sum* buffer_;
    tile_args<Sum> args_;
    tile tile_{};  // kept only for a diagonal or an epilogue
    bool waiting_ = false, plain_ = true;
    unit_hold unit_;
};

}  // namespace pentad::detail
