// Numbered tasks that the members of a team claim in order. There are no barriers.
//
// A barrier waits for every thread, and on a busy machine or a caller's executor some may never come. Here a
// thread waits only for a task that another has already claimed, so any one of them can finish the list. The
// price is an atomic update for each task.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include <pentad/types.hpp>

namespace pentad::detail {

/// A list whose tasks may depend on earlier ones. Those are claimed already, so nobody waits for an absent
/// thread. One word counts the first tasks that are all finished, so a wait costs the same in any team.
class task_list {
public:
    /// Tells of a task that finished out of turn.
    using mark = std::atomic<index_t>;

    /// No task begins further than this past an unfinished one.
    static constexpr index_t marks_for(int threads) { return 64 + index_t{16} * threads; }

    /// `room` is uninitialised, holds `marks_for(threads)`, and lives as long as the list.
    task_list(index_t count, int threads, void* room) noexcept;

    /// One member's way through the list.
    class cursor {
    public:
        cursor(task_list& all, int member) noexcept : all_(all), member_(member) {}

        /// Marks the previous task as finished and returns the next, or -1 when none is left for this member.
        index_t claim() noexcept;

    private:
        task_list& all_;
        int member_;
        index_t held_ = -1;
    };

    bool has_unclaimed() const noexcept { return next_.load(std::memory_order_relaxed) < count_; }

    /// Returns once tasks 0 to `last` are all finished. `last` is below the member's own task, and may be
    /// negative. Sleeps after a brief spin.
    void wait_through(index_t last) noexcept;

private:
    void finish(index_t task) noexcept;
    mark& mark_of(index_t task) const noexcept {
        return marks_[static_cast<std::size_t>(task) % marks_.size()];
    }

    index_t count_;
    int threads_;
    std::span<mark> marks_;
    alignas(64) std::atomic<index_t> next_{0};
    alignas(64) std::atomic<index_t> finished_{0};
    std::atomic<std::uint32_t> sleepers_{0};
    std::atomic<std::uint32_t> progress_{0};
};

}  // namespace pentad::detail
