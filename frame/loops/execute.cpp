// Carries out a plan: finds a workspace, and hands the tasks to threads.
#include <memory>

#include "frame/loops/engine.hpp"
#include "frame/loops/matrix_vector.hpp"
#include "frame/loops/serial.hpp"
#include "frame/loops/shared_b.hpp"
#include "frame/loops/staging.hpp"
#include "frame/loops/tiny_copies.hpp"
#include "frame/loops/triangular.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

/// Independent blocks of C. Returns false, with nothing done, if there is no workspace to be had.
template <class Sum>
bool run_blocks(const job<Sum>& work, executor* threads, bool from_reserve) {
    const plan& how = work.how;
    const index_t own_bytes = bytes_per_thread(work);
    workspace memory;
    if (own_bytes > 0) {
        memory = from_reserve ? workspace::reserve() : workspace(own_bytes * how.threads);
        if (memory.data() == nullptr) return false;
    }

    const block_grid grid = work.grid();
    task_shares tasks(grid.size(), how.threads);
    auto member_work = [&](int member) {
        task_shares::cursor mine(tasks, member);
        compute_regions(work, memory.data() + member * own_bytes, false, [&](region<Sum>& task) {
            const index_t number = mine.claim();
            if (number >= 0) task = work.block_of_c(grid, number);
            return number >= 0;
        });
    };
    if (how.threads == 1) {
        member_work(0);
    } else {
        run_team(how.threads, threads, how.brief, member_work);
    }
    return true;
}

/// Each task computes the sums of a few k blocks apart from C, and folds them in when its turn comes.
template <class Sum>
bool run_depth(const job<Sum>& work, executor* threads) {
    const plan& how = work.how;
    job<Sum> apart = work;
    apart.alpha = apart.beta = Sum{1};
    apart.after = nullptr;
    apart.output.hermitian = false;  // a complex alpha has yet to meet the imaginary part

    const index_t ld = padded_stride<Sum>(work.m);
    const index_t block_size = ld * work.n;
    const index_t sums_bytes = how.task_k / how.blocks.kc * block_size * index_t{sizeof(Sum)};
    const index_t own_bytes = sums_bytes + bytes_per_thread(apart);
    const workspace memory((own_bytes + sizeof(task_list::seat)) * how.threads);
    if (memory.data() == nullptr) return false;
    auto* const seats = reinterpret_cast<task_list::seat*>(memory.data() + own_bytes * how.threads);
    std::uninitialized_default_construct_n(seats, how.threads);
    task_list tasks(ceil_div(work.k, how.task_k), std::span(seats, how.threads));

    auto member_work = [&](int member) {
        std::byte* const own = memory.data() + member * own_bytes;
        for (index_t number = 0; (number = tasks.claim(member)) >= 0;) {
            const blocks k_blocks(range{0, work.k}.block(number, how.task_k), how.blocks.kc);
            auto* sums = reinterpret_cast<Sum*>(own);
            compute_regions(apart, own + sums_bytes, true, [&, rest = k_blocks](region<Sum>& task) mutable {
                if (!(rest != nullptr)) return false;
                clear_for_sums(sums, block_size);
                task = {{0, work.m}, {0, work.n}, *rest, {sums, 1, ld}};
                ++rest, sums += block_size;
                return true;
            });
            tasks.wait_through(number - 1);
            sums = reinterpret_cast<Sum*>(own);
            for (const range depth : k_blocks) {
                fold_updated(work, work.c, {sums, 1, ld}, {0, work.m}, {0, work.n},
                             work.beta_at(depth.first));
                if (work.after != nullptr && depth.last == work.k)
                    work.finish(work.c.data, work.c.cs, {0, work.m}, {0, work.n});
                sums += block_size;
            }
        }
    };
    run_team(how.threads, threads, how.brief, member_work);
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
    if (work.how.sharing == split::depth) return run_depth(work, threads);
    return run_blocks(work, threads, false);
}

template <class Sum>
[[gnu::noinline]] void run_job(const problem& p, const plan& how, const config& tuning, executor* threads) {
    if (!run(job<Sum>(p, how, tuning), threads)) run_blocks(job<Sum>(p, shrunk(how), tuning), threads, true);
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
    execute(no_product, make_plan(no_product, r), r, threads);
}

}  // namespace

void execute(const problem& p, const plan& how, const resources& r, executor* threads) noexcept {
    if (p.c.empty()) return;
    if (p.alpha.is_zero && p.k() > 0) return scale_only(p, r, threads);
    if (how.route == path::triangular) return execute_triangular(p, how, r, threads);
    if (how.route == path::vector)
        return with_blas_type(p.sum, [&]<class T>(T) { run_matrix_vector<T>(p, {*r.tuning, how, threads}); });
    with_sum_type(p.sum, [&]<class Sum>(Sum) {
        if (!how.unblocked) return run_job<Sum>(p, how, *r.tuning, threads);
        p.a.type == p.sum ? run_unblocked<Sum>(p, how) : run_tiny_copies<Sum>(p, how);
    });
}

}  // namespace pentad::detail
