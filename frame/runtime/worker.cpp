#include "frame/runtime/worker.hpp"

#include "os/cpus.hpp"

namespace pentad::detail {
namespace {

/// After a failure, so that a process at its limit does not pay for another on every call.
constinit std::atomic<steady_clock::time_point> no_thread_starts_before{};

/// Linux often queues a thread that it wakes behind the waker, where it sits for a whole time slice while
/// other CPUs idle. So `cpu` is left out of the thread's mask just while `make_runnable` runs.
template <class Function>
void steer_away(os::thread_id thread, const os::cpu_set& mask, int cpu, Function make_runnable) {
    os::cpu_set elsewhere = mask;
    elsewhere[static_cast<std::size_t>(cpu)] = false;
    const bool narrowed = elsewhere.any() && os::confine(thread, elsewhere);
    make_runnable();
    if (narrowed) os::confine(thread, mask);
}

bool is_wanted() { return gate::any_is_shorthanded() && gate::neediest(largest_team) != 0; }

}  // namespace

bool worker::try_reserve() noexcept {
    phase seen = phase_.load();
    const bool needs_thread = seen == phase::absent;
    if (needs_thread ? steady_clock::now() < no_thread_starts_before.load() : seen != phase::idle)
        return false;
    if (!phase_.compare_exchange_strong(seen, phase::reserved)) return false;
    if (!needs_thread || start_thread()) return true;

    constexpr std::chrono::milliseconds retry_interval{100};
    no_thread_starts_before.store(steady_clock::now() + retry_interval);
    forget_thread();
    return false;
}

bool worker::try_offer(const invitation& to) noexcept {
    if (!try_reserve()) return false;
    // Either this sees that the worker means to sleep, or the worker sees that it is reserved.
    const bool asleep = awake_.load() == 0;
    // An earlier sender may not yet have restored the affinity, which would then be saved as it is.
    const bool steers = asleep && !is_steered_.exchange(true);
    offered_ = to;
    if (asleep) offered_.sent = 0;
    phase_.store(phase::offered, std::memory_order_release);
    if (steers) {
        steer_away(thread_, os::cpus_of(thread_), to.senders_cpu, [this] { wake(); });
        is_steered_.store(false);
    } else if (asleep) {
        wake();
    }
    return true;
}

bool worker::is_called_away() noexcept {
    called_away_ = called_away_ || gate::neediest(inside_->visitor_count() - 1) != 0;
    return called_away_;
}

void worker::retire() noexcept {
    // A worker that is late for a call which has ended is idle in a moment. One that is starting a thread may
    // be waiting for the dynamic linker, so this does not wait for long.
    constexpr std::chrono::milliseconds longest_wait{200};
    const auto deadline = steady_clock::now() + longest_wait;
    for (phase seen = phase::idle; !phase_.compare_exchange_strong(seen, phase::reserved);
         seen = phase::idle) {
        if (seen == phase::absent || seen == phase::working || steady_clock::now() > deadline) return;
        os::yield_cpu();
    }
    // Setting the affinity of a thread that has ended would set that of the sender.
    while (is_steered_.load()) os::yield_cpu();
    offered_ = {};
    phase_.store(phase::offered);
    wake();
    os::join(thread_);
    forget_thread();
}

void worker::forget_thread() noexcept {
    awake_.store(0);
    is_steered_.store(false);
    self_.store({});
    phase_.store(phase::absent);
}

bool worker::start_thread() noexcept {
    const auto thread_main = [](void* self) -> void* {
        static_cast<worker*>(self)->serve();
        return nullptr;
    };
    awake_.store(1);
    const std::optional<os::thread_id> started = os::start_thread(thread_main, this);
    if (!started) return false;

    thread_ = *started;
    steer_away(thread_, os::cpus_of_process(), os::current_cpu(), [] {});
    return true;
}

void worker::wake() noexcept {
    awake_.store(1);
    os::wake_all(awake_);
}

bool worker::spin_for_work(microseconds limit) const noexcept {
    // Between slices, any other thread that wants this CPU gets it.
    constexpr microseconds slice{25};
    const auto has_work = [this] {
        return phase_.load(std::memory_order_relaxed) == phase::offered || is_wanted();
    };
    if (has_work()) return true;
    const auto deadline = steady_clock::now() + limit;
    while (!spin_until(has_work, std::min(slice, limit))) {
        if (steady_clock::now() >= deadline) return false;
        os::yield_cpu();
    }
    return true;
}

void worker::sleep() noexcept {
    awake_.store(0);
    const phase seen = phase_.load();
    if (seen == phase::reserved) os::yield_cpu();
    // Either this sees a team that found the worker busy, or that team's second offer sees it idle.
    if (seen == phase::idle && !is_wanted()) {
        while (awake_.load() == 0) os::sleep_while(awake_, 0U);
    }
    awake_.store(1);
}

int worker::visit(gate::ticket ticket, int wanted_seat) noexcept {
    gate* const entered = inside_ = ticket != 0 ? gate::enter(ticket) : nullptr;
    const int threads = entered != nullptr ? entered->inside().threads : 2;
    // A gate that was shorthanded a moment ago may belong to an executor's call by now.
    const bool may_join = entered != nullptr && entered->inside().on_pool;
    if (const int member = may_join ? entered->take_seat(wanted_seat) : 0; member != 0) {
        phase_.store(phase::working, std::memory_order_relaxed);
        called_away_ = false;
        entered->work_as(member);
        if (called_away_) entered->give_up_seat(member);
    }
    // Before the caller can go on, or its next call would find this worker busy.
    phase_.store(phase::idle, std::memory_order_release);
    if (entered != nullptr) entered->leave();
    return threads;
}

void worker::serve() noexcept {
    os::name_this_thread("pentad");
    self_.store(os::this_thread());
    // A worker is often woken too late for one call, in the hope that it will be there for the next.
    microseconds spin_limit = patience(2);
    handoff_timer timer;
    for (;;) {
        if (!spin_for_work(spin_limit)) {
            sleep();
            spin_limit = patience(2);
            continue;
        }
        phase seen = phase_.load(std::memory_order_relaxed);
        if (seen == phase::reserved) os::yield_cpu();
        if (seen == phase::reserved || !phase_.compare_exchange_strong(seen, phase::arriving)) continue;
        if (seen == phase::idle) {
            spin_limit = patience(visit(gate::neediest(largest_team), 0));
            continue;
        }

        const invitation to = offered_;
        if (to.ticket == 0) return;
        if (to.sent != 0) timer.note(to.sent, stamp_now(), pool_handoffs);
        // Outside the gate, so that no caller waits for a thread to be started.
        if (to.members.last - to.members.first > 1 && gate::is_open(to.ticket))
            recruit({to.ticket, to.members.rest(), to.threads, os::current_cpu(), to.brief});
        const int threads = visit(to.ticket, to.members.first);
        // On the sender's own CPU, sleeping is the way to be moved.
        spin_limit = os::current_cpu() == to.senders_cpu ? microseconds{0} : patience(threads);
    }
}

}  // namespace pentad::detail
