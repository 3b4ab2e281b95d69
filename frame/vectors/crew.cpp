#include "frame/vectors/crew.hpp"

#include "frame/plan/caches.hpp"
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
    const index_t share = round_up(ceil_div(extent, threads), unit);
    for_each(ceil_div(extent, share), [&](index_t task) { work(range{0, extent}.block(task, share)); });
}

void crew::fold_in_order(index_t tasks, index_t bytes, callback<index_t, void*> compute,
                         callback<index_t, const void*> fold) const noexcept {
    // The tasks come in waves, so that the workspace does not grow with the problem.
    constexpr index_t bytes_per_thread = index_t{256} * 1024;
    const index_t slot = round_up(bytes, cache_line);
    const index_t wave = even_block(tasks, threads * (bytes_per_thread / slot), 1);
    const workspace memory = threads > 1 && tasks > 1 ? workspace(wave * slot) : workspace();
    if (memory.data() == nullptr) {
        alignas(cache_line) std::byte partial[max_partial_bytes];
        for (index_t task = 0; task < tasks; ++task) compute(task, partial), fold(task, partial);
        return;
    }
    for (const range some : blocks({0, tasks}, wave)) {
        for_each(some.size(), [&](index_t i) { compute(some.first + i, memory.data() + i * slot); });
        for (index_t i = 0; i < some.size(); ++i) fold(some.first + i, memory.data() + i * slot);
    }
}

}  // namespace pentad::detail
