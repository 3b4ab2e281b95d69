// Carries out a plan: finds a workspace, and hands the tasks to threads.
#include <memory>

#include "frame/loops/engine.hpp"
#include "frame/loops/serial.hpp"
#include "frame/loops/shared_b.hpp"
#include "frame/loops/staging.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

/// Independent blocks of C. Returns false, with nothing done, if there is no workspace to be had.
template <class T>
bool run_blocks(const job<T>& work, executor* threads, bool from_reserve) {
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
        compute_regions(work, memory.data() + member * own_bytes, false, [&](region<sum_t<T>>& task) {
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
template <class T>
bool run_depth(const job<T>& work, executor* threads) {
    using sum = sum_t<T>;
    const plan& how = work.how;
    job<T> apart = work;
    apart.alpha = apart.beta = sum{1};
    apart.after = nullptr;
    apart.real_diagonal = false;  // a complex alpha has yet to meet the imaginary part

    const index_t ld = padded_stride<sum>(work.m);
    const index_t block_size = ld * work.n;
    const index_t sums_bytes = how.task_k / how.blocks.kc * block_size * index_t{sizeof(sum)};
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
            auto* sums = reinterpret_cast<sum*>(own);
            compute_regions(apart, own + sums_bytes, true, [&, rest = k_blocks](region<sum>& task) mutable {
                if (!(rest != nullptr)) return false;
                clear_for_sums(sums, block_size);
                task = {{0, work.m}, {0, work.n}, *rest, {sums, 1, ld}};
                ++rest, sums += block_size;
                return true;
            });
            tasks.wait_through(number - 1);
            sums = reinterpret_cast<sum*>(own);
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

template <class T>
void run_unblocked(const product<T>& given, const plan& how, const kernel_slots<T>& slots) {
    const auto call = [&](const product<T>& p) {
        how.route == path::dot ? slots.dot(p, p.a.data, p.b.data, p.c.data, p.m, p.n) : slots.tiny(p);
    };
    if (given.k <= how.blocks.kc) return how.transpose ? call(transposed(given)) : call(given);
    product<T> p = how.transpose ? transposed(given) : given;
    for (const range depth : blocks({0, given.k}, how.blocks.kc)) {
        p.k = depth.size();
        call(p);
        p.a = p.a.from(0, p.k), p.b = p.b.from(p.k, 0), p.beta = T{1};
    }
}

template <class T>
bool run(const job<T>& work, executor* threads) {
    if (work.how.sharing == split::shared_b) return run_with_shared_b(work, threads);
    if constexpr (!std::is_same_v<T, int8>) {
        if (work.how.sharing == split::depth) return run_depth(work, threads);
    }
    return run_blocks(work, threads, false);
}

}  // namespace

template <class T>
void execute(const problem<T>& p, const plan& how, const resources& r, executor* threads) noexcept {
    if (p.m == 0 || p.n == 0) return;
    if (p.alpha == sum_t<T>{} && p.k > 0) {
        problem<T> no_product = p;
        no_product.k = 0;
        no_product.a_traits = no_product.b_traits = {};
        return execute(no_product, make_plan(no_product, r), r, threads);
    }
    if constexpr (std::is_same_v<T, sum_t<T>>) {
        if (how.unblocked) return run_unblocked<T>(p, how, *r.tuning->get<T>().kernel->slots);
    }
    if (!run(job<T>(p, how, *r.tuning), threads))
        run_blocks(job<T>(p, shrunk(how), *r.tuning), threads, true);
}

#define PENTAD_INSTANTIATE(T) \
    template void execute(const problem<T>&, const plan&, const resources&, executor*) noexcept;
PENTAD_FOR_EACH_ELEMENT(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
