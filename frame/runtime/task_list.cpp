#include "frame/runtime/task_list.hpp"

#include "frame/runtime/waiting.hpp"
#include "os/thread.hpp"

namespace pentad::detail {

// A seat never shows more than the task that its member holds or is about to hold. So a task that has been
// claimed is finished once every seat shows a later one.

index_t task_list::claim(int member) noexcept {
    constexpr index_t vacant = INT64_MAX;
    std::atomic<index_t>& shown = seats_[static_cast<std::size_t>(member)].task;
    if (shown.load(std::memory_order_relaxed) == vacant) shown.store(0, std::memory_order_release);

    const index_t task = next_.fetch_add(1, std::memory_order_acq_rel);
    shown.store(task < count_ ? task : vacant);
    if (sleepers_.load() != 0) {
        progress_.fetch_add(1);
        os::wake_all(progress_);
    }
    return task < count_ ? task : -1;
}

void task_list::wait_through(index_t last) noexcept {
    if (last < 0) return;
    for (const seat& other : seats_) {
        const auto has_passed = [&] { return other.task.load() > last; };
        if (has_passed() || spin_until(has_passed, patience(static_cast<int>(seats_.size())))) continue;

        sleepers_.fetch_add(1);
        for (std::uint32_t seen = progress_.load(); !has_passed(); seen = progress_.load()) {
            os::sleep_while(progress_, seen);
        }
        sleepers_.fetch_sub(1);
    }
}

}  // namespace pentad::detail
