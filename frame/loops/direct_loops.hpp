// The loops of the direct and dot paths, whose tiles read operands where they lie.
//
// The five loops keep B in L1 and stream A past it. Here a row panel of A stays in L1 while it sweeps B, so A
// is read once, and a B that is small or read once need not be packed at all. The price is strides at run
// time.
#pragma once

#include "frame/loops/lookahead.hpp"
#include "frame/loops/prepack.hpp"
#include "frame/loops/staging.hpp"

namespace pentad::detail {

template <class Sum>
class direct_loops {
public:
    direct_loops(const job<Sum>& work, arena& memory)
        : work_(work),
          how_(work.how),
          tiles_(work.tiles()),
          mr_(work.by().mr),
          tallest_(std::clamp<index_t>(work.by().tallest, mr_, std::max(how_.blocks.mc, mr_))),
          kc_(work.longest_k_block()),
          keeps_a_(how_.blocks.nc < how_.task_n && how_.route == path::direct) {
        if (how_.a != a_access::in_place)
            a_copy_ = memory.take<Sum>((is_dot()   ? 1
                                        : keeps_a_ ? std::max(how_.blocks.mc, copy_ld(tallest_))
                                                   : copy_ld(tallest_)) *
                                       kc_);
        if (how_.copy_b) b_copy_ = memory.take<Sum>(padded_stride<Sum>(kc_) * how_.blocks.nc);
        if (work.updated != part::whole) diagonal_ = memory.take<Sum>(std::max(tallest_, strip()) * strip());
        p_.alpha = work.alpha, p_.conj_a = work.a.conjugate, p_.conj_b = work.b.conjugate;
        if (how_.prefetch_a || how_.prefetch_b || how_.prefetch_c) p_.ahead = &ahead_;
    }
    direct_loops(const direct_loops&) = delete;
    direct_loops& operator=(const direct_loops&) = delete;
    ~direct_loops() = default;

    void run(const region<Sum>& task) {
        const auto [mc, kc, nc] = how_.blocks;
        p_.c = task.c;
        if (!how_.prefetch_a && !how_.prefetch_b && work_.ahead != nullptr) p_.ahead = work_.ahead;
        for (const range ic : blocks(task.rows, mc)) {
            for (const range pc : blocks(task.depth, kc)) {
                p_.k = pc.size();
                p_.beta = work_.beta_at(pc.first);
                for (const range jc : blocks(task.cols, nc)) {
                    p_.b = b_block(pc, jc);
                    if (how_.prefetch_b) look_ahead_in_b(task, ic, pc, jc);
                    row_panels(task, ic, jc, pc);
                }
            }
        }
    }

    void flush() {}

private:
    bool is_dot() const { return how_.route == path::dot; }
    index_t copy_ld(index_t rows) const {
        return how_.descends ? padded_stride<Sum>(how_.blocks.mc) : rows > mr_ ? tallest_ : mr_;
    }
    /// The width of the strips that follow a diagonal: one vector, so that each is a vector shorter. With a
    /// short k, a strip must be wider to repay its calls.
    index_t strip() const {
        return std::max<index_t>(is_dot() ? 0 : work_.by().lanes, how_.descends ? 8 : 4 / parts<Sum>);
    }

    strided<const Sum> b_block(range depth, range cols) const {
        if (!how_.copy_b) return work_.b.template as<const Sum>().from(depth.first, cols.first);
        const index_t ld = padded_stride<Sum>(depth.size());
        copy_block(work_.by().b.copy, work_.sums, b_copy_, ld, work_.b, depth, cols);
        return {b_copy_, 1, ld};
    }

    strided<const void> a_block(index_t row, range depth) const {
        const prepacked* packed = work_.a.packed;
        if (packed == nullptr) return work_.a.from(row, depth.first);
        return {panel_of(*packed, row, depth), 1, mr_};
    }

    index_t panel_rows(index_t left) const {
        if (how_.descends) return left;
        if (is_dot()) return work_.updated == part::whole ? left : std::min(left, strip());
        return work_.a.packed != nullptr ? std::min(left, mr_)
                                         : next_panel_rows(left, mr_, work_.by().lanes, tallest_);
    }

    /// Returns the first rows, which may be none, that the method could stream from a prepacked A.
    range thin_panels(const region<Sum>& task, range ic, range cols, range depth) {
        const prepacked* packed = work_.a.packed;
        if (packed == nullptr || tiles_.thin_panels == nullptr || how_.a != a_access::in_place)
            return {ic.first, ic.first};
        Sum* const c = task.c_at(ic.first, cols.first);
        const index_t panels = tiles_.thin_panels(p_, panel_of(*packed, ic.first, depth),
                                                  panel_bytes(packed->format, mr_, depth.size()), p_.b.data,
                                                  c, ic.size() / mr_, cols.size());
        const range done = {ic.first, ic.first + panels * mr_};
        if (panels > 0 && work_.after != nullptr && depth.last == work_.k)
            work_.finish(c, task.c.cs, done, cols);
        return done;
    }

    void row_panels(const region<Sum>& task, range ic, range cols, range depth) {
        const bool first_use = !keeps_a_ || cols.first == task.cols.first;
        Sum* copy = a_copy_;
        for (range rows = thin_panels(task, ic, cols, depth); rows.last < ic.last;) {
            rows = {rows.last, rows.last + panel_rows(ic.last - rows.last)};
            const strided<const void> a = a_block(rows.first, depth);
            if (how_.prefetch_a && !is_dot())
                ahead_ = first_use ? look_ahead_in_a(a, ic, rows, cols, depth) : lookahead{};

            if (how_.a == a_access::in_place) {
                p_.a = {nullptr, a.rs, a.cs};
                sweep(tiles_, a.data, work_.a.type.bytes, task, rows, cols, cols.first);
            } else {
                const index_t done = first_use ? copy_a(copy, a, task, rows, cols, depth) : 0;
                p_.a = {nullptr, 1, copy_ld(rows.size())};
                sweep(tiles_.for_copies != nullptr ? tiles_.for_copies->tiles : tiles_, copy, sizeof(Sum),
                      task, rows, {cols.first + done, cols.last}, cols.first);
            }

            if (work_.after != nullptr && depth.last == work_.k)
                work_.finish(task.c_at(rows.first, cols.first), task.c.cs, rows, cols);
            if (keeps_a_ && copy != nullptr) copy += (rows.size() > mr_ ? tallest_ : mr_) * kc_;
        }
    }

    /// Returns the columns of C that were computed on the way.
    index_t copy_a(Sum* to, strided<const void> a, const region<Sum>& task, range rows, range cols,
                   range depth) {
        if (how_.a == a_access::copied_in_first_tile && rows.size() >= work_.by().lanes &&
            cols.size() * parts<Sum> >= 8) {
            p_.a = {nullptr, a.rs, a.cs};
            return tiles_.copying_tile(p_, static_cast<const Sum*>(a.data), p_.b.data,
                                       task.c_at(rows.first, cols.first), rows.size(), to);
        }
        if (is_dot()) {  // a single row, whose elements lie apart
            work_.by().a.copy(to, depth.size(), a.transposed(), depth.size(), 1);
        } else if (work_.a.stored == part::whole) {
            work_.by().a.copy(to, copy_ld(rows.size()), a, rows.size(), depth.size());
        } else {
            copy_mirrored(work_.sums, to, copy_ld(rows.size()), work_.a, rows, depth);
        }
        return 0;
    }

    /// One row panel times B, whose block starts at column `b_first`.
    void sweep(const tile_set<Sum>& set, const void* a, index_t element_bytes, const region<Sum>& task,
               range rows, range cols, index_t b_first) {
        const auto compute = [&](const product<Sum>& p, range r, range c, Sum* to) {
            const auto* const a_rows =
                static_cast<const std::byte*>(a) + (r.first - rows.first) * p_.a.rs * element_bytes;
            (is_dot() ? set.dot : set.row_panel)(p, a_rows, p_.b.at(0, c.first - b_first), to, r.size(),
                                                 c.size());
        };
        const auto in_place = [&](range r, range c) {
            if (!c.empty()) compute(p_, r, c, task.c_at(r.first, c.first));
        };
        if (work_.updated == part::whole) return in_place(rows, cols);

        in_place(rows,
                 cols & (work_.updated == part::lower ? range{0, rows.first} : range{rows.last, work_.n}));
        if (!work_.has_mirrored_product()) return column_by_column(work_, rows, cols & rows, in_place);
        product<Sum> apart = p_;
        apart.alpha = apart.beta = Sum{1};
        apart.ahead = nullptr;
        for (const range c : blocks(cols & rows, strip())) {
            range r = rows & work_.rows_in(c);
            if (how_.descends) {  // too tall for the buffer, so only its square on the diagonal goes there
                const range rest =
                    work_.updated == part::lower ? range{c.last, r.last} : range{r.first, c.first};
                if (!rest.empty()) in_place(rest, c);
                r = c;
            }
            apart.c = {diagonal_, 1, r.size()};
            clear_for_sums(diagonal_, r.size() * c.size());
            compute(apart, r, c, diagonal_);
            fold_updated(work_, {task.c_at(r.first, c.first), 1, task.c.cs}, apart.c, r, c, p_.beta);
        }
    }

    /// Full tiles of every height have the same number of sums.
    index_t tiles_in(range rows, range cols) const {
        const index_t share = work_.updated == part::whole ? cols.size() : cols.size() / 2;
        return std::max<index_t>(rows.size() * share / (mr_ * work_.by().nr), 1);
    }

    /// The next row panel, or after the last one the first of the next k block.
    lookahead look_ahead_in_a(strided<const void> a, range ic, range rows, range cols, range depth) const {
        const index_t element_bytes = work_.a.type.bytes;
        if (work_.a.packed != nullptr) {
            a.data = static_cast<const std::byte*>(a.data) + mr_ * depth.size() * element_bytes;
        } else {
            a = rows.last < ic.last ? work_.a.from(rows.last, depth.first)
                                    : work_.a.from(ic.first, depth.last);
        }
        const index_t next_rows = panel_rows(rows.last < ic.last ? ic.last - rows.last : ic.size());
        return look_ahead(a, element_bytes, std::max(next_rows, mr_), depth.size(), tiles_in(rows, cols),
                          depth.size());
    }

    void look_ahead_in_b(const region<Sum>& task, range ic, range depth, range cols) {
        const bool wraps = cols.last == task.cols.last;
        const range next = task.cols & range{wraps ? task.cols.first : cols.last,
                                             (wraps ? task.cols.first : cols.last) + how_.blocks.nc};
        ahead_ = look_ahead(work_.b.from(wraps ? depth.last : depth.first, next.first), work_.b.type.bytes,
                            depth.size(), next.size(), tiles_in(ic, cols), depth.size());
    }

    const job<Sum>& work_;
    const plan& how_;
    const tile_set<Sum>& tiles_;
    index_t mr_, tallest_, kc_;
    bool keeps_a_;  // the copy of A serves several blocks of B
    Sum* a_copy_ = nullptr;
    Sum* b_copy_ = nullptr;
    Sum* diagonal_ = nullptr;
    product<Sum> p_{};
    lookahead ahead_;
};

}  // namespace pentad::detail
