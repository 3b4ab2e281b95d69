// Many problems of one shape: planned once, and shared among threads across or within the problems.
#include <array>

#include "frame/loops/engine.hpp"
#include "frame/loops/lookahead.hpp"
#include "frame/loops/prepack.hpp"
#include "frame/loops/serial.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/plan/thresholds.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

template <class T>
T* address_of(const batch_operand<T>& x, T* first, index_t item) {
    if (x.pointers != nullptr) return x.pointers[item];
    return first == nullptr ? first : first + item * x.stride;
}

template <class T>
void point_at(product<T>& p, const product<T>& first, const batch<T>& items, index_t item) {
    p.a.data = address_of(items.a, first.a.data, item);
    p.b.data = address_of(items.b, first.b.data, item);
    p.c.data = address_of(items.c, first.c.data, item);
}

/// An operand that every problem shares, packed or copied once if the plan would do that each time.
template <class T>
class shared_operand {
public:
    shared_operand(job<T>& work, const batch_operand<const T>& items, factor which) {
        operand_traits<T>& traits = which == factor::a ? work.a_traits : work.b_traits;
        plan& how = work.how;
        if (items.pointers != nullptr || items.stride != 0 || traits.packed != nullptr || how.by_companion)
            return;
        // A prepacked bfloat16 A stays narrow, which only the direct tiles can read.
        const bool stays_narrow = std::is_same_v<T, bfloat16> && how.route == path::packed;
        const bool packs =
            which == factor::a ? takes_a_as_panels(how, work.m) && !stays_narrow : how.route == path::packed;
        if (packs) {
            packed_ = prepacked_layout<T>(which == factor::a ? work.m : work.n, work.k, which, work.tuning);
            packed_.kc = how.blocks.kc;
            memory_ = workspace(storage_bytes(packed_));
            if (memory_.data() == nullptr) return;
            fill_prepacked(
                packed_, memory_.data(),
                which == factor::a ? operand<T>{work.a, traits} : operand<T>{work.b, traits}.transposed(),
                which, work.tuning);
            traits.packed = &packed_;
            if (std::is_same_v<T, sum_t<T>> && which == factor::a) how.a = a_access::in_place;
        } else if constexpr (std::is_same_v<T, sum_t<T>>) {
            if (which == factor::a || !how.copy_b) return;
            const index_t ld = padded_stride<T>(work.k);
            memory_ = workspace(ld * work.n * sizeof(T));
            if (memory_.data() == nullptr) return;
            auto* const copy = reinterpret_cast<T*>(memory_.data());
            copy_block<T>(work.tuning, copy, ld, {work.b, traits}, {0, work.k}, {0, work.n});
            work.b = {copy, 1, ld};
            how.copy_b = false;
        }
    }

private:
    workspace memory_;
    prepacked<T> packed_;
};

/// Has the tiles of one problem prefetch the operands of the next, as `auxinfo_t` does in the five loops.
template <class T>
class next_problem {
public:
    next_problem(job<T>& work, const job<T>& first, const batch<T>& items) : first_(first), items_(items) {
        using sum = sum_t<T>;
        if (first.c.data == nullptr || first.a_traits.packed != nullptr) return;
        pattern_ = {runs_of(first.a, first.m, first.k), runs_of(first.b, first.k, first.n),
                    runs_of<sum>({first.c.data, first.c.rs, first.c.cs}, first.m, first.n)};
        const index_t pairs = pairs_in(pattern_[0]) + pairs_in(pattern_[1]) + pairs_in(pattern_[2]);
        const index_t bytes = pairs * 2 * cache_line;
        const index_t l2 = first.tuning.caches.l2;
        // The hardware prefetcher runs on from one short operand into the next by itself.
        if (bytes < thresholds::page_bytes || !thresholds::stays_in(l2, bytes) ||
            thresholds::stays_in(l2, bytes * thresholds::capped(items.count)))
            return;
        const index_t tiles = std::max<index_t>(first.m * first.n / (first.how.mr * first.how.nr), 1);
        for (lookahead& each : pattern_) each = paced(each, pairs, tiles, first.k);
        work.ahead = ahead_.data();
        wanted_ = true;
    }

    void look_past(index_t item) {
        if (!wanted_) return;
        product<T> next;
        point_at(next, first_, items_, std::min(item + 1, items_.count - 1));
        ahead_ = pattern_;
        aim(0, first_.a.data, next.a.data), aim(1, first_.b.data, next.b.data),
            aim(2, first_.c.data, next.c.data);
        ahead_[0].then = &ahead_[1], ahead_[1].then = &ahead_[2];
    }

private:
    void aim(int operand, const void* was, const void* is) {
        if (ahead_[operand].runs > 0)
            ahead_[operand].run =
                static_cast<const char*>(is) + (ahead_[operand].run - static_cast<const char*>(was));
    }

    const job<T>& first_;
    const batch<T>& items_;
    std::array<lookahead, 3> pattern_, ahead_;
    bool wanted_ = false;
};

/// Runs whole problems on each thread. Returns false, with nothing done, if there is no workspace to be had.
template <class T>
bool run_across(const job<T>& first, const batch<T>& items, int team, bool brief, executor* threads) {
    const plan& how = first.how;
    const index_t own_bytes = how.route == path::tiny ? 0 : bytes_per_thread(first);
    const workspace memory = own_bytes > 0 ? workspace(own_bytes * team) : workspace();
    if (own_bytes > 0 && memory.data() == nullptr) return false;

    const index_t share =
        ceil_div(items.count, team == 1 || brief ? team : team * thresholds::tasks_per_thread);
    const block_grid grid = first.grid();
    task_shares tasks(ceil_div(items.count, share), team);
    auto member_work = [&](int member) {
        job<T> work = first;
        next_problem<T> hints(work, first, items);
        task_shares::cursor mine(tasks, member);
        for (index_t claimed = 0; (claimed = mine.claim()) >= 0;) {
            range task = range{0, items.count}.block(claimed, share);
            if (how.route == path::tiny) {
                for (index_t item = task.first; item < task.last; ++item) {
                    point_at(work, first, items, item);
                    hints.look_past(item);
                    work.kernel.slots->tiny(work);
                }
                continue;
            }
            index_t number = 0;
            compute_regions(work, memory.data() + member * own_bytes, true, [&](region<sum_t<T>>& next) {
                if (number == grid.size()) number = 0, ++task.first;
                if (task.empty()) return false;
                point_at(work, first, items, task.first);
                if (number == 0) hints.look_past(task.first);
                next = work.block_of_c(grid, number++);
                return true;
            });
        }
    };
    run_team(team, threads, brief, member_work);
    return true;
}

}  // namespace

template <class T>
plan execute_batch(const problem<T>& shape, const batch<T>& items, const resources& r,
                   executor* threads) noexcept {
    resources alone = r;
    alone.threads = 1;
    plan how = make_plan(shape, alone);
    if (items.count <= 0 || shape.m == 0 || shape.n == 0) return how;

    const index_t cycles = std::min(how.cycles, index_t{1} << 40U) * thresholds::capped(items.count);
    const int team = threads_for(cycles, r);
    // A few problems do not divide evenly among the threads, so those share each one.
    const bool across = items.count % team == 0 || items.count >= team * thresholds::tasks_per_thread ||
                        make_plan(shape, r).threads < std::min<index_t>(team, items.count);
    if (across && shape.alpha != sum_t<T>{} && shape.k > 0) {
        problem<T> located = shape;
        point_at(located, shape, items, 0);
        job<T> first(located, how, *r.tuning);
        batch<T> turned = items;
        if (how.transpose) std::swap(turned.a, turned.b);
        const shared_operand<T> a(first, turned.a, factor::a);
        const shared_operand<T> b(first, turned.b, factor::b);
        how.threads = static_cast<int>(std::min<index_t>(team, items.count));
        if (run_across(first, turned, how.threads, cycles < thresholds::wake_cycles && !r.forced.all_threads,
                       threads))
            return how;
    }

    how = make_plan(shape, r);
    problem<T> p = shape;
    for (index_t item = 0; item < items.count; ++item) {
        point_at(p, shape, items, item);
        execute(p, how, r, threads);
    }
    return how;
}

#define PENTAD_INSTANTIATE(T) \
    template plan execute_batch(const problem<T>&, const batch<T>&, const resources&, executor*) noexcept;
PENTAD_FOR_EACH_ELEMENT(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
