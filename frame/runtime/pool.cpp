// Pentad's own threads. Everything here is static and has no destructor, so calls work during `exit` too.
#include <array>
#include <cstdlib>
#include <span>
#include <utility>

#include "frame/runtime/executor_team.hpp"
#include "frame/runtime/reserve.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/thread_count.hpp"
#include "frame/runtime/worker.hpp"
#include "os/cpus.hpp"
#include "os/fork.hpp"
#include "os/shared_object.hpp"

namespace pentad::detail {
namespace {

constinit std::array<worker, largest_team - 1> workers;

/// The workers that a caller may take. Concurrent callers share them, and so add no threads.
std::span<worker> workers_for(int threads) {
    return std::span(workers).first(static_cast<std::size_t>(threads - 1));
}

/// The process that the workers' threads belong to, or zero. A child that no fork handler ran in has none of
/// them.
constinit std::atomic<int> owner{0};

/// A leak checker takes the memory of a thread that outlives the program for lost. Also a destructor, for the
/// workers that other exit handlers start again.
[[gnu::destructor]] void retire_workers() {
    if (owner.load() != os::process_id()) return;
    for (worker& each : workers_for(max_thread_count())) each.retire();
}

void prepare_for_threads() {
    int nobody = 0;
    if (owner.load(std::memory_order_relaxed) != nobody ||
        !owner.compare_exchange_strong(nobody, os::process_id()))
        return;

    // Should this fail or come too late, a child only loses help: nobody waits for a worker to arrive.
    os::call_in_each_child([] {
        for (worker& each : workers_for(max_thread_count())) each.forget_thread();
        gate::shut_all();
        owner.store(os::process_id());
    });
    // So the thread_local objects of a program's callbacks end before its earlier static objects do.
    static_cast<void>(std::atexit(retire_workers));
    os::keep_library_loaded();  // or dlclose could unmap it from under the workers
}

/// Counts a brief call that found a worker dormant. True when enough have come close together to repay a
/// wake-up. Races between callers only blur the guess.
bool brief_calls_are_frequent() {
    constexpr microseconds close_together{200};
    constexpr int enough = 4;
    static constinit std::atomic<steady_clock::time_point> previous{};
    static constinit std::atomic<int> streak{0};

    const auto now = steady_clock::now();
    const bool is_close = now - previous.load(std::memory_order_relaxed) < close_together;
    const int count = is_close ? streak.load(std::memory_order_relaxed) + 1 : 1;
    previous.store(now, std::memory_order_relaxed);
    streak.store(count % enough, std::memory_order_relaxed);
    return count == enough;
}

/// Threads beyond the CPUs add only context switches. They are honoured, but so seldom that it costs little.
bool surplus_threads_are_due() {
    constexpr microseconds interval{250};
    static constinit std::atomic<steady_clock::time_point> due{};
    const auto now = steady_clock::now();
    if (now < due.load(std::memory_order_relaxed)) return false;
    due.store(now + interval, std::memory_order_relaxed);
    return true;
}

int team_size(int threads, bool on_pool, bool brief) {
    if (threads <= 1 || threads <= usable_cpu_count()) return threads;
    const bool has_surplus = !on_pool || (!brief && surplus_threads_are_due());
    return has_surplus ? std::min(threads, max_thread_count()) : usable_cpu_count();
}

void run_on_pool(int threads, bool brief, team_work work, void* state) {
    gate* const own = gate::open_for(threads, true, work, state);
    // In a larger team, an offer also waits for those before it.
    const clock_stamp sent = threads == 2 ? occasional_stamp() : 0;
    if (own != nullptr) recruit({own->own_ticket(), {1, threads}, threads, os::current_cpu(), brief, sent});
    work(state, 0);
    if (own != nullptr) own->finish();
}

/// One thread's offers for one team.
class recruiter {
public:
    explicit recruiter(const invitation& to) : to_(to), wakes_(to.brief ? waking::undecided : waking::yes) {}

    void fill(member_range members) {
        members.hand_out([&](member_range half) {
            if (offer(half) || (ask_for_more() && offer(half))) return;
            // If its first worker is left asleep, those that it would have woken are asleep too.
            if (wakes_ != waking::no) fill(half.rest());
        });
    }

private:
    enum class waking : std::uint8_t { undecided, yes, no };

    /// Busy workers may come later, unless the work is too brief to be worth their leaving another team. True
    /// the first time.
    bool ask_for_more() {
        gate* const entered =
            to_.brief || std::exchange(has_asked_, true) ? nullptr : gate::enter(to_.ticket);
        if (entered == nullptr) return false;
        entered->set_shorthanded(true);
        entered->leave();
        return true;
    }

    /// A member has a worker of its own, so that repeated calls find the same threads awake, and a few
    /// spares.
    bool offer(member_range half) {
        to_.members = half;
        const std::span<worker> pool = workers_for(std::max(to_.threads, standing_thread_count()));
        for (auto at = static_cast<std::size_t>(half.first - 1); at < pool.size(); at += to_.threads - 1) {
            if (pool[at].is_dormant()) {
                if (wakes_ == waking::undecided)
                    wakes_ = brief_calls_are_frequent() ? waking::yes : waking::no;
                if (wakes_ == waking::no) return false;
                prepare_for_threads();
            }
            if (pool[at].try_offer(to_)) return true;
        }
        return false;
    }

    invitation to_;
    waking wakes_;
    bool has_asked_ = false;
};

}  // namespace

void recruit(const invitation& to) noexcept { recruiter(to).fill(to.members); }

bool is_called_away(int member) noexcept {
    if (member == 0 || !gate::any_is_shorthanded()) return false;
    for (worker& each : workers_for(max_thread_count())) {
        if (each.is_this_thread()) return each.is_called_away();
    }
    return false;
}

void run_team(int threads, executor* on, bool brief, team_work work, void* state) noexcept {
    threads = team_size(threads, on == nullptr, brief);
    if (threads <= 1 || holds_reserve()) {
        work(state, 0);
    } else if (on != nullptr) {
        run_on_executor(threads, *on, work, state);
    } else {
        run_on_pool(threads, brief, work, state);
    }
}

}  // namespace pentad::detail
