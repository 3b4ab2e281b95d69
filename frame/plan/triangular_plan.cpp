#include "frame/plan/triangular_plan.hpp"

#include <algorithm>
#include <numeric>

#include "frame/plan/sharing.hpp"
#include "frame/plan/tiny.hpp"

namespace pentad::detail {

plan plan_triangular(index_t m, const operand& triangle, const resources& r) noexcept {
    const thresholds& t = r.tuning->planner;
    const tuned_method& tuned = r.tuning->methods_for(triangle.type, triangle.type).first();
    const sum_kernels& tiles = *r.tuning->sums[triangle.type.id];
    const index_t n = triangle.rows;
    const index_t panel_rows = tiles.panel_rows;
    const index_t lanes = tiles.lanes;
    plan how{.by = tuned.by, .route = path::triangular};

    // A method that brought no triangular tiles should still do nearly all the work.
    const index_t order = tuned.by->sums != &tiles           ? 4
                          : m <= lanes && !r.forced.plain_kc ? t.thin_triangle_block
                                                             : t.triangle_block;
    how.blocks.kc = std::min(order, tuned.blocks.kc);
    how.copy_b = r.forced.copy_b < 0
                     ? m > 2 * panel_rows && n > 16 &&
                           aliases_in_l1(std::max(triangle.rs, triangle.cs) * triangle.type.bytes)
                     : r.forced.copy_b == 1;

    const index_t cycles = triangular_cycles(m, n, triangle.type, *r.tuning);
    const index_t x_bytes = capped(m) * capped(n) * triangle.type.bytes;
    const bool is_near_caller = x_bytes <= share_of(r.tuning->caches.l2, t.side_buffer_share);
    const index_t trading = is_near_caller ? x_bytes / cache_line * t.traded_line_cycles : 0;
    how.threads = threads_for(std::max<index_t>(cycles - trading, 0), r);
    how.brief = is_brief(cycles, r);
    how.task_m = m;
    how.task_n = how.task_k = n;
    // Right-hand sides are independent, but each thread then reads the whole triangle. With too few of them
    // to repay that, the threads share each product and each diagonal block instead.
    if (how.threads > 1 && m > panel_rows) {
        const bool many_rows = m / how.threads >= std::min(n / 8, t.ample_panels * panel_rows);
        if (n <= how.blocks.kc || many_rows) how.task_m = round_up(ceil_div(m, how.threads), lanes);
    }
    return how;
}

index_t packed_trmm_k_block(index_t m, const operand& triangle, const resources& r) noexcept {
    const thresholds& t = r.tuning->planner;
    const tuned_method& tuned = r.tuning->methods_for(triangle.type, triangle.type).first();
    // No tile may lie across the end of a k block.
    const index_t unit = std::lcm(tuned.by->mr, tuned.by->nr);
    // The bits of a vector may not follow its stride.
    if (m == 1 || triangle.rows == 1) return 0;
    if (!tuned.offers.row_panel || r.forced.plain_kc || tuned.blocks.kc < unit) return 0;
    if (r.forced.route != path::packed &&
        (triangle.rows < t.packed_trmm_min_order || m < t.packed_trmm_min_sides))
        return 0;
    return even_block(triangle.rows, tuned.blocks.kc / unit * unit, unit);
}

plan plan_packed_trmm(const problem& p, index_t kc, const resources& r) noexcept {
    const tuned_method& tuned = r.tuning->methods_for(p.sum, p.sum).first();
    plan how{.by = tuned.by, .route = path::packed, .transpose = p.c.rs != 1};
    how.task_m = how.transpose ? p.n() : p.m();
    how.task_n = how.transpose ? p.m() : p.n();
    how.task_k = p.k();
    how.blocks = {even_block(how.task_m, tuned.blocks.mc, tuned.by->mr), kc,
                  even_block(how.task_n, tuned.blocks.nc, tuned.by->nr)};
    return how;
}

}  // namespace pentad::detail
