// Independent tasks, dealt out so that a repeated call finds each one's data in the same core's cache.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include <pentad/types.hpp>

#include "frame/runtime/team.hpp"

namespace pentad::detail {

/// Each member starts on a share of its own, and then helps with the others.
class task_shares {
public:
    task_shares(index_t count, int members) noexcept : shares_(std::min(members, most_shares)) {
        for (int s = 0; s < shares_; ++s) {
            share_[s].next = s == 0 ? 0 : share_[s - 1].end;
            share_[s].end = shares_ == 1 ? count : (count * (s + 1) + shares_ - 1) / shares_;
        }
    }

    /// One member's way through the shares.
    class cursor {
    public:
        cursor(task_shares& all, int member) noexcept
            : all_(all), member_(member), at_(member % all.shares_), left_(all.shares_) {}

        /// Returns -1 when no task is left for this member.
        index_t claim() noexcept {
            if (member_ != 0 && is_called_away(member_)) return -1;
            for (; left_ > 0; --left_, at_ = at_ + 1 == all_.shares_ ? 0 : at_ + 1) {
                auto& share = all_.share_[at_];
                const std::atomic_ref next(share.next);
                if (next.load(std::memory_order_relaxed) >= share.end) continue;
                if (const index_t task = next.fetch_add(1, std::memory_order_relaxed); task < share.end)
                    return task;
            }
            return -1;
        }

    private:
        task_shares& all_;
        int member_, at_, left_;
    };

private:
    /// The caller fills them all in, and each member looks at them all once.
    static constexpr int most_shares = 64;

    struct alignas(64) share {
        index_t next, end;
    };

    std::array<share, most_shares> share_;  // only those in use are initialised
    int shares_;
};

}  // namespace pentad::detail
