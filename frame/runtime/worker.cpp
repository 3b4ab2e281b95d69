#include "frame/runtime/worker.hpp"

#include <sched.h>

#include <csignal>

#include "config/topology.hpp"

namespace pentad::detail {
namespace {

/// After a failure, so that a process at its limit does not pay for another on every call.
constinit std::atomic<steady_clock::time_point> no_thread_starts_before{};

/// Linux often queues a thread that it wakes behind the waker, where it sits for a whole time slice while
/// other CPUs idle. So `cpu` is left out of the thread's mask just while `make_runnable` runs.
template <class Function>
void steer_away(pthread_t thread, const cpu_set_t& mask, int cpu, Function make_runnable) {
    cpu_set_t elsewhere = mask;
    if (cpu >= 0 && cpu < CPU_SETSIZE) CPU_CLR(cpu, &elsewhere);
    const bool narrowed =
        CPU_COUNT(&elsewhere) > 0 && pthread_setaffinity_np(thread, sizeof elsewhere, &elsewhere) == 0;
    make_runnable();
    if (narrowed) pthread_setaffinity_np(thread, sizeof mask, &mask);
}

/// A fault must still reach the program's handler: if its signal is blocked, it kills the process.
sigset_t all_signals_but_faults() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS}) sigdelset(&signals, fault);
    return signals;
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
        while (!is_done()) sleep_while(phase_, phase::awaited);
    }
    const std::uint32_t flags = fp_flags_;
    phase_.store(phase::idle, std::memory_order_release);
    return flags;
}

void worker::forget_thread() noexcept {
    awake_.store(0);
    phase_.store(phase::absent);
}

bool worker::start_thread() noexcept {
    const auto thread_main = [](void* self) -> void* { static_cast<worker*>(self)->serve(); };
    awake_.store(1);

    // The thread inherits the mask, so there is no moment at which it could take a signal.
    const sigset_t blocked = all_signals_but_faults();
    sigset_t callers_signals;
    pthread_sigmask(SIG_BLOCK, &blocked, &callers_signals);
    const bool started = pthread_create(&thread_, nullptr, thread_main, this) == 0;
    pthread_sigmask(SIG_SETMASK, &callers_signals, nullptr);
    if (!started) return false;

    pthread_detach(thread_);
    steer_away(thread_, usable_cpus(), sched_getcpu(), [] {});
    return true;
}

void worker::wake(int callers_cpu) noexcept {
    cpu_set_t mask{};
    pthread_getaffinity_np(thread_, sizeof mask, &mask);
    steer_away(thread_, mask, callers_cpu, [this] {
        awake_.store(1);
        wake_all(awake_);
    });
}

bool worker::spin_for_offer(microseconds limit) const noexcept {
    // Between slices, any other thread that wants this CPU gets it.
    constexpr microseconds slice{25};
    const auto has_offer = [this] { return phase_.load(std::memory_order_relaxed) == phase::offered; };
    const auto deadline = steady_clock::now() + limit;
    while (!spin_until(has_offer, std::min(slice, limit))) {
        if (steady_clock::now() >= deadline) return false;
        sched_yield();
    }
    return true;
}

void worker::sleep() noexcept {
    awake_.store(0);
    const phase seen = phase_.load();
    if (seen == phase::reserved) sched_yield();
    if (seen == phase::idle || seen == phase::done) {
        while (awake_.load() == 0) sleep_while(awake_, 0U);
    }
    awake_.store(1);
}

void worker::serve() noexcept {
    pthread_setname_np(pthread_self(), "pentad");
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
        write_fp_state({without_traps(job.fp_control), 0});
        job.work(job.state, job.member);
        fp_flags_ = read_fp_state().flags;
        if (phase_.exchange(phase::done) == phase::awaited) wake_all(phase_);

        // On the caller's own CPU, sleeping is the way to be moved.
        spin_limit = sched_getcpu() == job.callers_cpu ? microseconds{0} : patience(job.threads);
    }
}

}  // namespace pentad::detail
