#include "frame/factor/panels.hpp"

#include "frame/runtime/task_list.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

/// The tasks of one panel's update. The first has the next panel's columns, and the others share the rest.
struct round {
    panel by = {}, next = {};
    range rest = {};
    index_t block = 1;
    index_t first_task = 0;

    round() = default;
    round(const panel_cuts& cuts, const panel& done, index_t first, int threads)
        : by(done), next(cuts.after(done)), rest{next.cols.last, cuts.cols}, first_task(first) {
        const index_t even = ceil_div(rest.size(), index_t{2} * threads - 1);
        block = round_up(std::max(even, cuts.narrowest), cuts.narrowest);
    }

    index_t end_task() const { return first_task + 1 + ceil_div(rest.size(), block); }
    range cols_of(index_t task) const {
        return task == first_task ? next.cols : rest.block(task - first_task - 1, block);
    }
    index_t task_of(index_t col) const {
        return first_task + (col < rest.first ? 0 : 1 + (col - rest.first) / block);
    }
};

void run_in_order(const panel_cuts& cuts, panel_steps& steps) {
    for (panel next = cuts.first(); !next.cols.empty() && steps.factorise(next, false, 0);
         next = cuts.after(next)) {
        if (next.cols.last < cuts.cols) steps.update(next, {next.cols.last, cuts.cols}, false, 0);
    }
}

}  // namespace

panel panel_cuts::after(const panel& done) const {
    const index_t first = done.cols.last;
    const index_t width = std::clamp((cols - first) / share / narrowest * narrowest, narrowest, widest);
    return {done.number + 1, {first, std::min(first + width, pivots)}};
}

bool panel_cuts::suit_overlap(int threads) const {
    return cols >= index_t{2} * threads * first().cols.size();
}

void run_panels(const panel_cuts& cuts, panel_steps& steps, int threads, executor* on) noexcept {
    const bool overlaps = threads > 1 && cuts.suit_overlap(threads);
    const workspace memory =
        overlaps ? workspace(task_list::marks_for(threads) * sizeof(task_list::mark)) : workspace();
    if (memory.data() == nullptr) return run_in_order(cuts, steps);
    if (!steps.factorise(cuts.first(), false, 0)) return;

    const round opening(cuts, cuts.first(), 0, threads);
    const auto following = [&](const round& r) { return round(cuts, r.next, r.end_task(), threads); };
    round last = opening;
    while (!last.next.cols.empty()) last = following(last);
    task_list tasks(last.end_task(), threads, memory.data());
    // Updates by earlier panels still finish, so that what is left behind does not depend on the threads.
    std::atomic<index_t> failed_panel = INT64_MAX;

    auto member_work = [&](int member) {
        round before;
        round now = opening;
        task_list::cursor mine(tasks, member);
        for (index_t task = 0; (task = mine.claim()) >= 0;) {
            while (task >= now.end_task()) before = now, now = following(now);
            const range cols = now.cols_of(task);
            if (cols.empty()) continue;
            // That task comes after the one that factorised this round's panel.
            if (now.by.number > 0) tasks.wait_through(before.task_of(cols.last - 1));
            if (now.by.number >= failed_panel) continue;
            steps.update(now.by, cols, true, member);
            if (task == now.first_task && !steps.factorise(now.next, true, member))
                failed_panel = now.next.number;
        }
    };
    run_team(threads, on, false, member_work);
}

}  // namespace pentad::detail
