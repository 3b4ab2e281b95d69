#include "frame/runtime/executor_team.hpp"

#include <pentad/executor.hpp>

#include "frame/runtime/gate.hpp"
#include "os/thread_flag.hpp"

namespace pentad::detail {
namespace {

/// On the caller's stack. It is the state of the gate's team.
struct executor_team {
    team_work work;
    void* state;
    os::thread_id caller = os::this_thread();
    bool caller_has_worked = false;
};

/// A callback may re-enter the executor and be given a job. Its thread must not then wait for its own task.
constinit os::thread_flag is_working;

void work_as(void* team, int member) noexcept {
    const auto& joined = *static_cast<executor_team*>(team);
    const bool was_working = is_working.get();
    is_working.set(true);
    joined.work(joined.state, member);
    is_working.set(was_working);
}

void visit(gate::ticket ticket) noexcept {
    if (is_working.get() || !is_working.is_usable()) return;
    gate* const entered = gate::enter(ticket);
    if (entered == nullptr) return;
    auto& joined = *static_cast<executor_team*>(entered->inside().state);
    if (os::this_thread() == joined.caller) {
        // In the gate's modes, since an executor may install some of its own around each job.
        entered->work_as(0);
        joined.caller_has_worked = true;
        entered->shut();
    } else if (const int member = entered->take_seat(0); member != 0) {
        entered->work_as(member);
    }
    entered->leave();
}

}  // namespace

void run_on_executor(int threads, executor& on, team_work work, void* state) noexcept {
    executor_team team{work, state};
    gate* const own = is_working.is_usable() ? gate::open_for(threads, false, work_as, &team) : nullptr;
    try {
        if (own != nullptr) on.run(threads, {visit, own->own_ticket()});
    } catch (...) {
        // An executor that fails only costs help.
    }
    if (!team.caller_has_worked) work_as(&team, 0);
    if (own != nullptr) own->finish();
}

}  // namespace pentad::detail
