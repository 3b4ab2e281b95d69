// Many problems of one shape: planned once, and shared among threads across or within the problems.
#include <array>

#include "frame/loops/engine.hpp"
#include "frame/loops/lookahead.hpp"
#include "frame/loops/prepack.hpp"
#include "frame/loops/serial.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/runtime/member_memory.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/team.hpp"
#include "frame/vectors/crew.hpp"

namespace pentad::detail {
namespace {

/// The addresses of one item's A, B and C.
using addresses = std::array<const void*, 3>;

/// `items` is turned as `first` is.
addresses addresses_of(const untyped_job& first, const batch& items, index_t item) {
    return {items.a.address(first.a, item), items.b.address(first.b, item),
            items.c.address(first.output, item)};
}

/// An operand that every problem shares, packed or copied once if the plan would do that each time.
class shared_operand {
public:
    shared_operand(untyped_job& work, const batch_operand& items, factor which) {
        const operand& x = which == factor::a ? work.a : work.b;
        if (items.pointers != nullptr || items.stride != 0 || x.packed != nullptr) return;
        if (which == factor::a ? takes_a_as_panels(work.how, work.m) : work.how.route == path::packed) {
            pack(work, which);
        } else if (which == factor::b && work.how.copy_b) {
            copy_b(work);
        }
    }

private:
    /// No more than a packed panel of B, so that the workspace does not grow with the problem.
    bool take_memory(const untyped_job& work, index_t bytes) {
        const blocksizes& blocks = work.tuning.methods_for(work.a.type, work.b.type).first().blocks;
        if (bytes <= blocks.nc * blocks.kc * work.by().sum.bytes) memory_ = workspace(bytes);
        return memory_.data() != nullptr;
    }

    void pack(untyped_job& work, factor which) {
        const bool converts = work.a.type != work.by().sum;
        packer panels(work, which);
        if (which == factor::a && converts && work.how.route != path::packed) {
            if (work.by().a.pack_as_is == nullptr) return;
            panels.keep_elements_as_given(work.by());
        }
        const prepacker whole(panels, work.how.blocks.kc);
        if (!take_memory(work, static_cast<index_t>(whole.bytes()))) return;
        (which == factor::a ? work.a : work.b).packed = whole.pack_into(memory_.data(), layout_).packed;
        if (which == factor::a && !converts) work.how.a = a_access::in_place;
    }

    void copy_b(untyped_job& work) {
        const element_type sum = work.by().sum;
        const index_t ld = with_sum_type(sum, [&]<class Sum>(Sum) { return padded_stride<Sum>(work.k); });
        if (!take_memory(work, ld * work.n * sum.bytes)) return;
        copy_block(work.by().b.copy, work.sums, memory_.data(), ld, work.b, {0, work.k}, {0, work.n});
        work.b.data = memory_.data(), work.b.rs = 1, work.b.cs = ld, work.b.type = sum;
        work.how.copy_b = false;
    }

    workspace memory_;
    prepacked layout_;
};

/// Has the tiles of one problem prefetch the operands of the next, as `auxinfo_t` does in the five loops.
class next_problem {
public:
    next_problem(untyped_job& work, const untyped_job& first, const batch& items)
        : first_(first), items_(items) {
        if (!first.given.stores_sums() || first.a.packed != nullptr || first.b.packed != nullptr) return;
        const auto runs = [](const operand& x) {
            return runs_of(x.from(0, 0), x.type.bytes, x.rows, x.cols);
        };
        pattern_ = {runs(first.a), runs(first.b), runs(first.output)};
        const index_t pairs = pairs_in(pattern_[0]) + pairs_in(pattern_[1]) + pairs_in(pattern_[2]);
        const index_t bytes = pairs * 2 * cache_line;
        const index_t room = room_in(first.tuning, first.tuning.caches.l2);
        // The hardware prefetcher runs on from one short operand into the next by itself.
        if (bytes < page_bytes || bytes > room || bytes * capped(items.count) <= room) return;
        const index_t tiles =
            std::max<index_t>(first.m * first.n / (index_t{first.by().mr} * first.by().nr), 1);
        for (lookahead& each : pattern_) each = paced(each, pairs, tiles, first.k);
        work.ahead = ahead_.data();
        wanted_ = true;
    }

    void look_past(index_t item) {
        if (!wanted_) return;
        const addresses was = {first_.a.data, first_.b.data, first_.output.data};
        const addresses is = addresses_of(first_, items_, std::min(item + 1, items_.count - 1));
        ahead_ = pattern_;
        for (std::size_t i = 0; i < ahead_.size(); ++i) {
            if (ahead_[i].runs > 0)
                ahead_[i].run =
                    static_cast<const char*>(is[i]) + (ahead_[i].run - static_cast<const char*>(was[i]));
        }
        ahead_[0].then = &ahead_[1], ahead_[1].then = &ahead_[2];
    }

private:
    const untyped_job& first_;
    const batch& items_;
    std::array<lookahead, 3> pattern_, ahead_;
    bool wanted_ = false;
};

template <class Sum>
void run_tiny_items(const job<Sum>& work, const batch& items, range numbers, next_problem& hints) {
    const auto tiny = work.tiles().tiny;
    product<Sum> p{work.m,
                   work.n,
                   work.k,
                   work.a.template as<const Sum>(),
                   work.b.template as<const Sum>(),
                   work.c,
                   work.alpha,
                   work.beta,
                   work.a.conjugate,
                   work.b.conjugate,
                   work.ahead};
    const product<Sum> first = p;
    const auto address = []<class T>(const batch_operand& x, T* start, index_t item) {
        return x.pointers != nullptr ? static_cast<T* const*>(x.pointers)[item] : start + item * x.stride;
    };
    for (index_t item = numbers.first; item < numbers.last; ++item) {
        p.a.data = address(items.a, first.a.data, item);
        p.b.data = address(items.b, first.b.data, item);
        p.c.data = address(items.c, first.c.data, item);
        hints.look_past(item);
        tiny(p);
    }
}

template <class Sum>
void run_items(job<Sum>& work, const untyped_job& first, const batch& items, range numbers,
               next_problem& hints, std::byte* memory) {
    const block_schedule grid(work.how, work.extents());
    index_t block = 0;
    compute_regions(work, memory, true, [&](region<Sum>& next) {
        if (block == grid.size()) block = 0, ++numbers.first;
        if (numbers.empty()) return false;
        const auto [a, b, c] = addresses_of(first, items, numbers.first);
        work.a.data = a, work.b.data = b, work.output.data = c;
        if (work.c.data != nullptr) work.c.data = work.output.template as<Sum>().data;
        if (block == 0) hints.look_past(numbers.first);
        next = work.part_of_c(grid[block++]);
        return true;
    });
}

/// Runs whole problems on each thread. Returns false, with nothing done, if there is no workspace to be had.
template <class Sum>
bool run_across(const problem& p, const plan& how, const config& tuning, executor* threads) {
    const problem located = p.item(0);
    job<Sum> first(located, how, tuning);
    batch items = *p.items;
    if (how.transpose) std::swap(items.a, items.b);
    const shared_operand a(first, items.a, factor::a);
    const shared_operand b(first, items.b, factor::b);

    const int team = how.threads;
    const index_t own_bytes = how.route == path::tiny ? 0 : bytes_per_thread(first);
    const member_memory memory(own_bytes, team);
    if (memory.is_missing()) return false;

    const index_t share =
        ceil_div(items.count, team == 1 || how.brief ? team : team * tuning.planner.tasks_per_thread);
    task_shares tasks(ceil_div(items.count, share), team);
    const auto work_in = [&](int member, std::byte* buffers) {
        job<Sum> work = first;
        next_problem hints(work, first, items);
        task_shares::cursor mine(tasks, member);
        for (index_t claimed = 0; (claimed = mine.claim()) >= 0;) {
            const range numbers = range{0, items.count}.block(claimed, share);
            how.route == path::tiny ? run_tiny_items(work, items, numbers, hints)
                                    : run_items(work, first, items, numbers, hints, buffers);
        }
    };
    auto member_work = [&](int member) {
        memory.lend_to(member, [&](std::byte* buffers) { work_in(member, buffers); });
    };
    run_team(team, threads, how.brief, member_work);
    return true;
}

}  // namespace

plan execute_batch(const problem& p, const resources& r, executor* threads) noexcept {
    const index_t count = p.items->count;
    resources alone = r;
    alone.threads = 1;
    plan how = make_plan(p, alone);
    if (count <= 0 || p.c.empty()) return how;

    const index_t cycles = std::min(how.cycles, index_t{1} << 40U) * capped(count);
    const int team = threads_for(cycles, r);
    // A few problems do not divide evenly among the threads, so those share each one.
    const bool across = count % team == 0 || count >= team * r.tuning->planner.tasks_per_thread ||
                        make_plan(p, r).threads < std::min<index_t>(team, count);
    if (across && p.multiplies_anything()) {
        const plan of_item = how;
        how.threads = static_cast<int>(std::min<index_t>(team, count));
        how.brief = is_brief(cycles, r);
        if (how.route == path::vector || multiplies_less(how) ||
            (how.route == path::tiny && p.a.type != p.sum)) {
            crew(*r.tuning, how, threads).for_each_share(count, 1, [&](range items) {
                for (index_t i = items.first; i < items.last; ++i)
                    execute(p.item(i), of_item, alone, nullptr);
            });
            return how;
        }
        const auto run = [&]<class Sum>(Sum) { return run_across<Sum>(p, how, *r.tuning, threads); };
        if (with_sum_type(p.sum, run)) return how;
    }

    how = make_plan(p, r);
    for (index_t item = 0; item < count; ++item) execute(p.item(item), how, r, threads);
    return how;
}

}  // namespace pentad::detail
