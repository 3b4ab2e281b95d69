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

}  // namespace pentad::detail
