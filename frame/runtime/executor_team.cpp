#include "frame/runtime/executor_team.hpp"

#include <array>

#include <pentad/executor.hpp>

#include "frame/runtime/waiting.hpp"
#include "os/thread.hpp"
#include "os/thread_flag.hpp"

namespace pentad::detail {
namespace {

/// On the caller's stack.
struct team {
    team_work work;
    void* state;
    int threads;
    os::thread_id caller = os::this_thread();
    std::uint32_t fp_control = read_fp_state().control;
    bool caller_has_worked = false;
    std::atomic<int> members{1};
    std::atomic<std::uint32_t> fp_flags{0};
};

/// The way to a team. Gates are static, so a job that runs after its call has ended still finds one, shut.
struct alignas(128) gate {
    static constexpr std::uint32_t owned = 1U << 31U;
    static constexpr std::uint32_t awaited = 1U << 30U;

    std::atomic<std::uint32_t> visitors{0};  // a count, and the two bits above
    std::atomic<std::uint64_t> open_to{0};   // a ticket
    std::uint64_t uses = 0;
    team* inside = nullptr;
};

// A call that finds them all in use runs alone, beside at least this many others.
constexpr std::uint64_t gate_count = 256;
constinit std::array<gate, gate_count> gates;

/// A callback may re-enter the executor and be given a job. Its thread must not then wait for its own task.
constinit os::thread_flag is_working;

void work_as(team& joined, int member) {
    const bool was_working = is_working.get();
    is_working.set(true);
    joined.work(joined.state, member);
    is_working.set(was_working);
}

void take_part(gate& entered) {
    team& joined = *entered.inside;
    const bool is_caller = os::this_thread() == joined.caller;
    const int member = is_caller ? 0 : joined.members.fetch_add(1, std::memory_order_relaxed);
    if (member >= joined.threads) return;

    // Even on the caller's thread, since an executor may install modes of its own around each job.
    const borrowed_fp_modes modes(joined.fp_control);
    work_as(joined, member);
    joined.fp_flags.fetch_or(read_fp_state().flags, std::memory_order_relaxed);
    if (is_caller) {
        joined.caller_has_worked = true;
        entered.open_to.store(0);
    }
}

void visit(std::uint64_t ticket) noexcept {
    gate& entered = gates[ticket % gate_count];
    if (is_working.get() || !is_working.is_usable() || entered.open_to.load() != ticket) return;
    entered.visitors.fetch_add(1);
    if (entered.open_to.load() == ticket) take_part(entered);
    if (entered.visitors.fetch_sub(1) == (gate::owned | gate::awaited | 1U)) os::wake_all(entered.visitors);
}

gate* take_free_gate() {
    for (gate& each : gates) {
        std::uint32_t unused = 0;
        if (each.visitors.load(std::memory_order_relaxed) == unused &&
            each.visitors.compare_exchange_strong(unused, gate::owned)) {
            return &each;
        }
    }
    return nullptr;
}

void shut_and_release(gate& own, microseconds spin_limit) {
    own.open_to.store(0);
    if (!spin_until([&] { return own.visitors.load() == gate::owned; }, spin_limit)) {
        own.visitors.fetch_or(gate::awaited);
        for (std::uint32_t seen = own.visitors.load(); seen != (gate::owned | gate::awaited);
             seen = own.visitors.load()) {
            os::sleep_while(own.visitors, seen);
        }
    }
    own.visitors.fetch_and(~(gate::owned | gate::awaited));
}

}  // namespace

void run_on_executor(int threads, executor& on, team_work work, void* state) noexcept {
    team own_team{work, state, threads};
    gate* own = is_working.is_usable() ? take_free_gate() : nullptr;
    if (own == nullptr) {
        work_as(own_team, 0);
        return;
    }
    const std::uint64_t ticket = ++own->uses * gate_count + static_cast<std::uint64_t>(own - gates.data());
    own->inside = &own_team;
    own->open_to.store(ticket);

    try {
        on.run(threads, {visit, ticket});
    } catch (...) {
        // An executor that fails only costs help.
    }
    if (!own_team.caller_has_worked) work_as(own_team, 0);
    shut_and_release(*own, patience(threads));
    raise_fp_flags(own_team.fp_flags.load(std::memory_order_relaxed));
}

}  // namespace pentad::detail
