#include "frame/runtime/task_list.hpp"

#include <memory>

#include "frame/runtime/team.hpp"
#include "frame/runtime/waiting.hpp"
#include "os/thread.hpp"

namespace pentad::detail {

task_list::task_list(index_t count, int threads, void* room) noexcept
    : count_(count),
      threads_(threads),
      marks_(static_cast<mark*>(room), static_cast<std::size_t>(std::min(count + 1, marks_for(threads)))) {
    std::uninitialized_value_construct(marks_.begin(), marks_.end());
}

index_t task_list::cursor::claim() noexcept {
    if (held_ >= 0) all_.finish(held_);
    held_ = -1;
    if (is_called_away(member_) || !all_.has_unclaimed()) return -1;
    const index_t task = all_.next_.fetch_add(1, std::memory_order_relaxed);
    if (task >= all_.count_) return -1;
    all_.wait_through(task - std::ssize(all_.marks_));  // the last to have used its mark
    return held_ = task;
}

// Each thread sets its mark before it reads the count, and moves the count before it reads the next mark. So
// of two that finish together, one sees the other.
void task_list::finish(index_t task) noexcept {
    mark_of(task).store(task + 1);
    bool has_moved = false;
    for (index_t seen = finished_.load(); mark_of(seen).load() == seen + 1;) {
        index_t end = seen + 1;
        while (mark_of(end).load() == end + 1) ++end;
        if (finished_.compare_exchange_strong(seen, end)) seen = end, has_moved = true;
    }
    if (has_moved && sleepers_.load() != 0) {
        progress_.fetch_add(1);
        os::wake_all(progress_);
    }
}

void task_list::wait_through(index_t last) noexcept {
    const auto has_passed = [&] { return finished_.load() > last; };
    if (last < 0 || has_passed() || spin_until(has_passed, patience(threads_))) return;

    sleepers_.fetch_add(1);
    for (std::uint32_t seen = progress_.load(); !has_passed(); seen = progress_.load())
        os::sleep_while(progress_, seen);
    sleepers_.fetch_sub(1);
}

}  // namespace pentad::detail
