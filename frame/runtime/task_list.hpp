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
/// thread.
class task_list {
public:
    /// Shows the others which task one member is on.
    struct alignas(64) seat {
        std::atomic<index_t> task{INT64_MAX};
    };

    /// One seat for each member, alive for as long as the list.
    task_list(index_t count, std::span<seat> seats) noexcept : count_(count), seats_(seats) {}

    /// Marks the member's previous task as finished and returns its next, or -1 when none is left.
    index_t claim(int member) noexcept;

    /// Returns once tasks 0 to `last` are all finished. `last` is below the member's own task, and may be
    /// negative. Sleeps after a brief spin.
    void wait_through(index_t last) noexcept;

private:
    index_t count_;
    std::span<seat> seats_;
    alignas(64) std::atomic<index_t> next_{0};
    alignas(64) std::atomic<std::uint32_t> sleepers_{0};
    std::atomic<std::uint32_t> progress_{0};
};

}  // namespace pentad::detail
