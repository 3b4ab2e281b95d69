// Runs one function on several threads, without ever waiting for a thread to arrive.
#pragma once

namespace pentad {
class executor;
}

namespace pentad::detail {

using team_work = void (*)(void* state, int member) noexcept;

/// Calls work(state, 0) on this thread, while up to `threads - 1` others call it with distinct members in
/// [1, threads). One that arrives after member 0 has returned does not call it at all, so member 0 must be
/// able to do everything. Returns when every call that began has ended. The others run in the caller's
/// rounding and flush modes with traps masked, and their exception flags are handed back. A null executor
/// means Pentad's pool.
///
/// `brief` says that the work is over sooner than a sleeping thread wakes, so that only threads which are
/// awake should be offered it, unless such calls are coming in quick succession.
void run_team(int threads, executor* on, bool brief, team_work work, void* state) noexcept;

template <class Work>
void run_team(int threads, executor* on, bool brief, Work& work) noexcept {
    run_team(
        threads, on, brief, [](void* state, int member) noexcept { (*static_cast<Work*>(state))(member); },
        &work);
}

/// To be asked between tasks. True if another caller has fewer workers than this member's team, so that it
/// should return from its work. Some thread may later call that again as the same member. Never true for
/// member 0.
bool is_called_away(int member) noexcept;

/// Members [first, last) of a team.
struct member_range {
    int first, last;

    /// Hands out halves, the largest first: to(half) is for its first member, who hands out the rest of it.
    /// So neither the offers that one thread makes nor those that lead to it outnumber the logarithm of the
    /// team.
    template <class To>
    void hand_out(const To& to) const {
        for (int end = last; end > first;) {
            const int middle = first + (end - first) / 2;
            to(member_range{middle, end});
            end = middle;
        }
    }
    member_range rest() const { return {first + 1, last}; }
};

}  // namespace pentad::detail
