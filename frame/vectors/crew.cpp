#include "frame/vectors/crew.hpp"

#include "frame/plan/caches.hpp"
#include "frame/plan/waves.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {

void crew::for_each(index_t tasks, callback<index_t> work) const noexcept {
    const int members = static_cast<int>(std::min<index_t>(threads, tasks));
    if (members <= 1) {
        for (index_t task = 0; task < tasks; ++task) work(task);
        return;
    }
    task_shares shares(tasks, members);
    auto member_work = [&](int member) {
        task_shares::cursor mine(shares, member);
        for (index_t task = 0; (task = mine.claim()) >= 0;) work(task);
    };
    run_team(members, on, brief, member_work);
}

void crew::for_each_share(index_t extent, index_t unit, callback<range> work) const noexcept {
    if (threads == 1) return work({0, extent});
    const index_t share = round_up(ceil_div(extent, threads * shares_each), unit);
    for_each(ceil_div(extent, share), [&](index_t task) { work(range{0, extent}.block(task, share)); });
}

void crew::fold_in_order(index_t tasks, index_t bytes, callback<index_t, void*> compute,
                         callback<index_t, const void*> fold) const noexcept {
    // The tasks come in waves, so that the workspace does not grow with the problem.
    constexpr index_t bytes_per_thread = index_t{256} * 1024;
    const index_t slot = round_up(bytes, cache_line);
    const index_t wave = even_block(tasks, threads * (bytes_per_thread / slot), 1);
    const index_t slots = std::min(tasks, wave_list::in_flight * wave);
    const index_t marks_bytes = task_list::marks_for(threads) * index_t{sizeof(task_list::mark)};
    const workspace memory =
        threads > 1 && tasks > 1 ? workspace(slots * slot + marks_bytes, workspace::all_nodes) : workspace();
    if (memory.data() == nullptr) {
        alignas(cache_line) std::byte partial[max_partial_bytes];
        for (index_t task = 0; task < tasks; ++task) compute(task, partial), fold(task, partial);
        return;
    }
    const auto slot_of = [&](index_t task) { return memory.data() + task % slots * slot; };
    if (wave == tasks) {
        for_each(tasks, [&](index_t task) { compute(task, slot_of(task)); });
        for (index_t task = 0; task < tasks; ++task) fold(task, slot_of(task));
        return;
    }

    // Neighbouring tasks read neighbouring memory, so a thread claims a run of them.
    const index_t run = ceil_div(wave, threads * tuning.planner.tasks_per_thread);
    const wave_list order = {ceil_div(tasks, wave), ceil_div(wave, run), 1};
    task_list list(order.size(), threads, memory.data() + slots * slot);
    auto member_work = [&](int member) {
        task_list::cursor mine(list, member);
        for (index_t number = 0; (number = mine.claim()) >= 0;) {
            const wave_list::place next = order[number];
            list.wait_through(next.waits_through);
            const range all = range{0, tasks}.block(next.wave, wave);
            const range some = next.is_fold ? all : all.block(next.number, run);
            for (index_t task = some.first; task < some.last; ++task)
                next.is_fold ? fold(task, slot_of(task)) : compute(task, slot_of(task));
        }
    };
    run_team(threads, on, brief, member_work);
}

}  // namespace pentad::detail
