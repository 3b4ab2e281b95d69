#include "frame/loops/triangular.hpp"

#include "frame/loops/diagonal_block.hpp"
#include "frame/loops/execute.hpp"
#include "frame/plan/narrow_vectors.hpp"
#include "frame/plan/triangular_plan.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/team.hpp"

namespace pentad::detail {
namespace {

/// Calls run(part) for each `how.task_m` rows of X, which are independent. The five loops look at whole tiles
/// of X for an Inf, so their tasks do not cut any.
template <class T, class Run>
void for_each_task(const triangular_job<T>& p, const plan& how, bool in_five_loops, executor* threads,
                   Run run) {
    const index_t task_m = round_up(how.task_m, !in_five_loops ? 1 : p.x.rs == 1 ? how.by->mr : how.by->nr);
    if (task_m >= p.m) return run(p);
    task_shares tasks(ceil_div(p.m, task_m), how.threads);
    auto member_work = [&](int member) {
        task_shares::cursor mine(tasks, member);
        for (index_t task = 0; (task = mine.claim()) >= 0;) {
            const range rows = range{0, p.m}.block(task, task_m);
            triangular_job<T> some = p;
            some.m = rows.size();
            some.x = p.x.from(rows.first, 0);
            run(some);
        }
    };
    run_team(how.threads, threads, how.brief, member_work);
}

template <class T>
struct recursion {
    const plan& how;
    resources r;
    executor* threads;
    /// A large triangle gives up this many columns at a time, as loop 4 does, so that X is packed only once.
    index_t k_block;
    /// The five loops take all of a trmm that has a thread to itself, and otherwise each k block's diagonal.
    bool in_five_loops;

    void run(const triangular_job<T>& p) const {
        if (in_five_loops ? r.threads == 1 || p.n <= k_block : p.n <= how.blocks.kc) return diagonal(p);
        const bool is_upper = p.stored == part::upper;
        const index_t cut = cut_of(p.n, is_upper);
        // The columns of X in `source` contribute to those in `target`.
        const range source = is_upper ? range{0, cut} : range{cut, p.n};
        const range target = is_upper ? range{cut, p.n} : range{0, cut};
        if (p.solves) {
            run(within(p, source, p.alpha));
            update(p, source, target, T{-1}, p.alpha);
            run(within(p, target, T{1}));
        } else {
            run(within(p, target, p.alpha));
            update(p, source, target, p.alpha, T{1});
            run(within(p, source, p.alpha));
        }
    }

    index_t cut_of(index_t n, bool is_upper) const {
        if (in_five_loops) return is_upper ? k_block : (n - 1) / k_block * k_block;
        if (n > 2 * k_block) return is_upper ? k_block : n - k_block;
        // Whole row panels on each side, for when the halves lie along the vectors.
        const index_t mr = how.by->mr;
        return n > 4 * mr ? (n / 2 + mr / 2) / mr * mr : n / 2;
    }

    static triangular_job<T> within(triangular_job<T> p, range cols, T alpha) {
        p.n = cols.size();
        p.x = p.x.from(0, cols.first);
        p.t = p.t.from(cols.first, cols.first);
        p.alpha = alpha;
        return p;
    }

    void update(const triangular_job<T>& p, range source, range target, T alpha, T beta) const {
        const problem between = problem_of<T>({.m = p.m,
                                               .n = target.size(),
                                               .k = source.size(),
                                               .a = {p.x.at(0, source.first), p.x.rs, p.x.cs},
                                               .b = p.t.from(source.first, target.first),
                                               .c = p.x.from(0, target.first),
                                               .alpha = alpha,
                                               .beta = beta,
                                               .conj_b = p.conj});
        plan_and_execute(between, r, threads);
    }

    void run_five_loops(const triangular_job<T>& p) const {
        const operand x = operand_of(p.x, p.m, p.n);
        operand t = operand_of(p.t, p.n, p.n, p.conj);
        t.stored = p.stored, t.unit_diagonal = p.unit_diagonal;
        const problem whole = {operation::trmm, type_of<T>, x, t, x, p.alpha, T{1}};
        run_job(job<T>(whole, plan_packed_trmm(whole, k_block, r), *r.tuning), nullptr);
    }

    void diagonal(const triangular_job<T>& p) const {
        const auto& tiles =
            r.forced.plain_kc ? r.tuning->sums_of<T>() : triangle_tiles_for<T>(p.m, *r.tuning);
        const auto block = [&](const triangular_job<T>& some) {
            in_five_loops ? run_five_loops(some) : run_diagonal_block(some, tiles, how.copy_b);
        };
        if (r.threads == 1) return block(p);
        for_each_task(p, plan_triangular(p.m, operand_of(p.t, p.n, p.n), r), in_five_loops, threads, block);
    }
};

/// A triangle on the left is one on the right of the transposed problem.
template <class T>
[[gnu::always_inline]] inline triangular_job<T> job_of(const problem& given) {
    const bool is_on_left = given.a.stored != part::whole;
    const operand x = is_on_left ? transposed(given.c) : given.c;
    const operand t = is_on_left ? transposed(given.a) : given.b;
    return {given.op == operation::trsm, x.rows,      x.cols,         x.as<T>(), t.as<const T>(), t.stored,
            given.alpha.as<T>(),         t.conjugate, t.unit_diagonal};
}

template <class T>
void run(const problem& given, const plan& how, const resources& r, executor* threads) {
    const triangular_job<T> p = job_of<T>(given);
    // Products with few rows pack nothing, and read the triangle fastest in long runs.
    const index_t mr = how.by->mr;
    const thresholds& t = r.tuning->planner;
    const index_t kc = std::max(r.tuning->first<T>().blocks.kc / mr * mr, how.blocks.kc);
    // With `plain_kc` the caller's threads have chosen m, so the cuts may not follow it.
    const bool packs_x = !r.forced.plain_kc && p.m > t.slender * t.thin_panels * mr;
    // An infinite alpha would meet the zeros of a unit diagonal.
    const bool may_pack =
        !p.solves && (p.x.rs == 1 || p.x.cs == 1) && r.tuning->sums_of<T>().are_finite(&p.alpha, 1);
    const index_t packed_kc = may_pack ? packed_trmm_k_block(p.m, operand_of(p.t, p.n, p.n), r) : 0;
    recursion<T> halves{how, r, threads, packed_kc != 0 ? packed_kc : packs_x ? kc : p.n, packed_kc != 0};
    halves.r.threads = how.task_m < p.m ? 1 : how.threads;
    // Where threads may change the shape of the products, nothing that decides the bits may follow it.
    if (p.m > r.tuning->sums_of<T>().panel_rows || packed_kc != 0)
        halves.r.forced.no_dot = halves.r.forced.plain_kc = true;
    for_each_task(p, how, packed_kc != 0, threads, [&](const triangular_job<T>& some) { halves.run(some); });
}

}  // namespace

void execute_triangular(const problem& p, const plan& how, const resources& r, executor* threads) noexcept {
    with_blas_type(p.sum, [&]<class T>(T) { run<T>(p, how, r, threads); });
}

void run_one_diagonal_block(const problem& p, const config& tuning) noexcept {
    with_blas_type(p.sum, [&]<class T>(T) {
        const triangular_job<T> whole = job_of<T>(p);
        run_diagonal_block(whole, triangle_tiles_for<T>(whole.m, tuning), false);
    });
}

}  // namespace pentad::detail
