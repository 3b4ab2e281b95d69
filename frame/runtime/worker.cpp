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

}  // namespace

bool worker::try_reserve() noexcept {
    phase seen = phase_.load(std::memory_order_relaxed);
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

void worker::offer(const assignment& job) noexcept {
    // Either this sees that the worker means to sleep, or the worker sees that it is reserved.
    const bool asleep = awake_.load() == 0;
    job_ = job;
    phase_.store(phase::offered, std::memory_order_release);
    if (asleep) wake(job.callers_cpu);
}

bool worker::try_withdraw() noexcept {
    phase expected = phase::offered;
    return phase_.load(std::memory_order_relaxed) == expected &&
           phase_.compare_exchange_strong(expected, phase::idle);
}

std::uint32_t worker::join(microseconds spin_limit) noexcept {
    const auto is_done = [this] { return phase_.load(std::memory_order_acquire) == phase::done; };
    if (!spin_until(is_done, spin_limit)) {
        phase expected = phase::running;
        phase_.compare_exchange_strong(expected, phase::awaited);
        while (!is_done()) os::sleep_while(phase_, phase::awaited);
    }
    const std::uint32_t flags = fp_flags_;
    phase_.store(phase::idle, std::memory_order_release);
    return flags;
}

void worker::retire() noexcept {
    phase expected = phase::idle;
    if (!phase_.compare_exchange_strong(expected, phase::reserved)) return;
    // Not by `offer`, which may set the affinity of a thread that has ended, and so of this one.
    job_ = {};
    phase_.store(phase::offered);
    awake_.store(1);
    os::wake_all(awake_);
    os::join(thread_);
    forget_thread();
}

void worker::forget_thread() noexcept {
    awake_.store(0);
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

void worker::wake(int callers_cpu) noexcept {
    steer_away(thread_, os::cpus_of(thread_), callers_cpu, [this] {
        awake_.store(1);
        os::wake_all(awake_);
    });
}

bool worker::spin_for_offer(microseconds limit) const noexcept {
    // Between slices, any other thread that wants this CPU gets it.
    constexpr microseconds slice{25};
    const auto has_offer = [this] { return phase_.load(std::memory_order_relaxed) == phase::offered; };
    const auto deadline = steady_clock::now() + limit;
    while (!spin_until(has_offer, std::min(slice, limit))) {
        if (steady_clock::now() >= deadline) return false;
        os::yield_cpu();
    }
    return true;
}

void worker::sleep() noexcept {
    awake_.store(0);
    const phase seen = phase_.load();
    if (seen == phase::reserved) os::yield_cpu();
    if (seen == phase::idle || seen == phase::done) {
        while (awake_.load() == 0) os::sleep_while(awake_, 0U);
    }
    awake_.store(1);
}

void worker::serve() noexcept {
    os::name_this_thread("pentad");
    // A worker is often woken too late for one call, in the hope that it will be there for the next.
    microseconds spin_limit = patience(2);
    for (;;) {
        if (!spin_for_offer(spin_limit)) {
            sleep();
            spin_limit = patience(2);
            continue;
        }
        phase expected = phase::offered;
        if (!phase_.compare_exchange_strong(expected, phase::running)) continue;

        const assignment job = job_;
        if (job.work == nullptr) return;
        write_fp_state({without_traps(job.fp_control), 0});
        job.work(job.state, job.member);
        fp_flags_ = read_fp_state().flags;
        if (phase_.exchange(phase::done) == phase::awaited) os::wake_all(phase_);

        // On the caller's own CPU, sleeping is the way to be moved.
        spin_limit = os::current_cpu() == job.callers_cpu ? microseconds{0} : patience(job.threads);
    }
}

}  // namespace pentad::detail
