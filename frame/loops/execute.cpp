// Carries out a plan: finds a workspace, and hands the tasks to threads.
#include "frame/loops/execute.hpp"

#include "frame/loops/engine.hpp"
#include "frame/loops/matrix_vector.hpp"
#include "frame/loops/normwise.hpp"
#include "frame/loops/serial.hpp"
#include "frame/loops/shared_b.hpp"
#include "frame/loops/split_depth.hpp"
#include "frame/loops/tiny_copies.hpp"
#include "frame/loops/triangular.hpp"
#include "frame/plan/halves.hpp"
#include "frame/runtime/member_memory.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/team.hpp"

namespace pentad::detail {
namespace {

/// Independent blocks of C. Returns false, with nothing done, if there is no workspace to be had.
template <class Sum>
bool run_blocks(const job<Sum>& work, executor* threads, bool from_reserve) {
    const plan& how = work.how;
    const index_t own_bytes = bytes_per_thread(work);
    const member_memory memory =
        from_reserve ? member_memory::from_reserve(own_bytes) : member_memory(own_bytes, how.threads);
    if (memory.is_missing()) return false;

    const block_schedule schedule(how, work.extents());
    task_shares tasks(schedule.size(), how.threads);
    auto member_work = [&](int member) {
        memory.lend_to(member, [&](std::byte* buffers) {
            task_shares::cursor mine(tasks, member);
            compute_regions(work, buffers, false, [&](region<Sum>& next) {
                const index_t number = mine.claim();
                if (number >= 0) next = work.part_of_c(schedule[number]);
                return number >= 0;
            });
        });
    };
    if (how.threads == 1) {
        member_work(0);
    } else {
        run_team(how.threads, threads, how.brief, member_work);
    }
    return true;
}

template <class Sum>
void run_unblocked(const problem& given, const plan& how) {
    const tile_set<Sum>& tiles = tiles_of<Sum>(*how.by);
    const operand& a = how.transpose ? given.b : given.a;
    const operand& b = how.transpose ? given.a : given.b;
    const auto turned = [&](auto x) { return how.transpose ? x.transposed() : x; };
    product<Sum> p{how.task_m,
                   how.task_n,
                   0,
                   turned(a.as<const Sum>()),
                   turned(b.as<const Sum>()),
                   turned(given.c.as<Sum>()),
                   given.alpha.as<Sum>(),
                   given.beta.as<Sum>(),
                   a.conjugate,
                   b.conjugate};
    for (index_t left = given.k();;) {
        p.k = std::min(left, how.blocks.kc);
        how.route == path::dot ? tiles.dot(p, p.a.data, p.b.data, p.c.data, p.m, p.n) : tiles.tiny(p);
        if ((left -= p.k) == 0) return;
        p.a = p.a.from(0, p.k), p.b = p.b.from(p.k, 0), p.beta = Sum{1};
    }
}

template <class Sum>
bool run(const job<Sum>& work, executor* threads) {
    if (work.how.sharing == split::shared_b) return run_with_shared_b(work, threads);
    if (work.how.sharing != split::depth) return run_blocks(work, threads, false);
    if (depth_split<Sum>(work).run(threads)) return true;
    // The sums are most of its memory. Its blocks of C can still be shared without them.
    job<Sum> unsplit = work;
    unsplit.how.sharing = split::blocks;
    return run_blocks(unsplit, threads, false);
}

template <class Sum>
[[gnu::noinline]] void run_blocked(const problem& p, const plan& how, const config& tuning,
                                   executor* threads) {
    run_job(job<Sum>(p, how, tuning), threads);
}

/// With alpha = 0, A and B are not read.
[[gnu::noinline]] void scale_only(const problem& p, const resources& r, executor* threads) {
    problem no_product = p;
    no_product.a = {.rows = p.m(), .type = p.a.type};
    no_product.b = {.cols = p.n(), .type = p.b.type};
    if (is_among(p.op, triangular_operations)) {
        no_product.op = operation::gemm;
        no_product.beta = p.alpha;
    }
    plan_and_execute(no_product, r, threads);
}

[[gnu::noinline]] path multiply_less(const problem& p, const plan& how, const resources& r,
                                     executor* threads) {
    if (how.route == path::halves) {
        halves(p).for_each([&](const problem& piece) { plan_and_execute(piece, r, threads); });
    } else if (!try_normwise(p, how, r, threads)) {
        resources ordinary = r;
        ordinary.wanted = accuracy::elementwise;
        return execute(p, make_plan(p, ordinary), ordinary, threads);
    }
    return how.route;
}

[[gnu::always_inline]] inline void multiply(const problem& p, const plan& how, const resources& r,
                                            executor* threads) {
    if (how.route == path::triangular) return execute_triangular(p, how, r, threads);
    if (how.route == path::tiny && has_triangle(p)) return run_tiny_with_triangle(p, *r.tuning);
    if (how.route == path::vector)
        return with_blas_type(p.sum, [&]<class T>(T) { run_matrix_vector<T>(p, {*r.tuning, how, threads}); });
    with_sum_type(p.sum, [&]<class Sum>(Sum) {
        if (!how.unblocked) return run_blocked<Sum>(p, how, *r.tuning, threads);
        p.a.type == p.sum ? run_unblocked<Sum>(p, how) : run_tiny_copies<Sum>(p, how);
    });
}

}  // namespace

template <class Sum>
void run_job(const job<Sum>& work, executor* threads) noexcept {
    if (run(work, threads)) return;
    job<Sum> smallest = work;
    smallest.how = shrunk(work.how);
    if (work.is_trmm) smallest.how.task_m = work.m, smallest.how.task_n = work.n;  // in place, so in order
    run_blocks(smallest, threads, true);
}

template void run_job(const job<float>&, executor*) noexcept;
template void run_job(const job<double>&, executor*) noexcept;
template void run_job(const job<cfloat>&, executor*) noexcept;
template void run_job(const job<cdouble>&, executor*) noexcept;

path execute(const problem& p, const plan& how, const resources& r, executor* threads) noexcept {
    if (p.c.empty()) return how.route;
    if (p.alpha.is_zero && p.k() > 0) return scale_only(p, r, threads), path::scale;
    if (multiplies_less(how)) [[unlikely]]
        return multiply_less(p, how, r, threads);
    multiply(p, how, r, threads);
    return how.route;
}

}  // namespace pentad::detail
