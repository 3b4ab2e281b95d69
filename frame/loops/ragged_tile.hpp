// A tile of trmm whose k block crosses the triangle's diagonal, so that its rows or columns differ in length.
//
// The packer fills the triangle's last square up with zeros, and the microkernel runs as far as the longest.
// That changes no finite sum. But zero times Inf is NaN, so the part of X that meets the square is looked at
// first, and if it is not finite, each row or column is computed alone.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

/// `t` has the panels of the whole k block, `depth`. This is the first sum that its part of C receives.
template <class Sum>
void run_ragged_tile(const job<Sum>& work, tile_args<Sum> t, range rows, range cols, range depth,
                     const auxinfo_t& next) {
    const index_t mr = work.by().mr;
    const index_t nr = work.by().nr;
    const bool is_left = work.a.stored != part::whole;
    const range square = is_left ? rows : cols;
    const strided<const Sum> a = {t.a, 1, mr};
    const strided<const Sum> b = {t.b, nr, 1};
    // A unit diagonal is packed as zeros, as C still holds X.
    const index_t unit = (is_left ? work.a : work.b).unit_diagonal ? 1 : 0;
    t.beta = unit != 0 ? t.alpha : Sum{};
    const auto steps_of = [&](range lines, index_t left_out) -> range {
        if (work.runs_backwards()) return {0, lines.last - left_out - depth.first};
        return {lines.first + left_out - depth.first, depth.size()};
    };

    const index_t first = square.first - depth.first;
    if (work.tuning.template sums_of<Sum>().are_finite(is_left ? b.at(first, 0) : a.at(0, first),
                                                       square.size() * (is_left ? nr : mr))) {
        const range steps = steps_of(square, 0);
        t.k = steps.size(), t.a = a.at(0, steps.first), t.b = b.at(steps.first, 0);
        return work.tiles().run(t, next);
    }

    const strided<Sum> c = {t.c, 1, t.ldc};
    for (const range line : blocks(square, 1)) {
        const range steps = steps_of(line, unit);
        const index_t i = is_left ? line.first - square.first : 0;
        const index_t j = is_left ? 0 : line.first - square.first;
        product<Sum> p{is_left ? 1 : t.m,
                       is_left ? t.n : 1,
                       steps.size(),
                       a.from(i, steps.first),
                       b.from(steps.first, j),
                       c.from(i, j),
                       t.alpha,
                       t.beta,
                       t.conj_a,
                       t.conj_b};
        static constexpr Sum zeros[max_tile_extent] = {};
        if (steps.empty()) p.k = 1, p.a = {zeros, 1, 0}, p.b = {zeros, 0, 0};
        work.tiles().row_panel(p, p.a.data, p.b.data, p.c.data, p.m, p.n);
    }
}

}  // namespace pentad::detail
