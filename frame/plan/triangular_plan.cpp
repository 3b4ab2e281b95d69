// Plans trmm and trsm: the order of the diagonal blocks, and whether threads split the right-hand sides.
#include <algorithm>

#include "frame/plan/plan.hpp"
#include "frame/plan/range.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/plan/thresholds.hpp"

namespace pentad::detail {

template <class T>
plan make_plan(const triangular_problem<T>& p, const resources& r) noexcept {
    using namespace thresholds;
    const tuned_kernel<T>& tuned = r.tuning->get<T>();
    plan how;
    how.route = path::triangular;
    how.kernel_name = tuned.kernel->name;
    how.mr = tuned.kernel->mr;
    how.nr = tuned.kernel->nr;
    how.by_companion = tuned.kernel != tuned.companion;  // on the diagonal blocks only
    const index_t panel_rows = tuned.companion->mr;
    const index_t lanes = tuned.companion->slots->lanes;

    // A kernel without triangular tiles should still do nearly all the work.
    const index_t order = how.by_companion ? 4 : p.m <= lanes ? thin_triangle_block : triangle_block;
    how.blocks.kc = std::min(order, tuned.blocks.kc);
    how.copy_b = r.forced.copy_b < 0 ? p.m > 2 * panel_rows && p.n > 16 &&
                                           aliases_in_l1(std::max(p.t.rs, p.t.cs) * index_t{sizeof(T)})
                                     : r.forced.copy_b == 1;

    const index_t cycles = capped(p.m) * capped(p.n) * (capped(p.n) * parts<T> + pivot_columns) / (4 * lanes);
    how.threads = threads_for(cycles, r);
    how.brief = cycles < wake_cycles && !r.forced.all_threads;
    how.task_m = p.m;
    how.task_n = how.task_k = p.n;
    // Right-hand sides are independent, but each thread then reads the whole triangle. With too few of them
    // to repay that, the threads share each product and each diagonal block instead.
    const bool many_rows = p.m / how.threads >= std::min(p.n / 8, ample_panels * panel_rows);
    if (how.threads > 1 && p.m > panel_rows && (p.n <= how.blocks.kc || many_rows)) {
        how.task_m = round_up(ceil_div(p.m, how.threads), lanes);
    }
    return how;
}

template plan make_plan(const triangular_problem<float>&, const resources&) noexcept;
template plan make_plan(const triangular_problem<double>&, const resources&) noexcept;
template plan make_plan(const triangular_problem<cfloat>&, const resources&) noexcept;
template plan make_plan(const triangular_problem<cdouble>&, const resources&) noexcept;

}  // namespace pentad::detail
