#include "testsuite/loops/harness/circumstances.hpp"

#include <array>
#include <cfenv>
#include <latch>
#include <thread>
#include <utility>

#include "testsuite/loops/harness/scalar_kernel.hpp"

namespace pentad::test {
namespace {

constexpr std::array rounding_modes = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
// Inexact says nothing, and an emulator is much faster while it is set.
constexpr int watched_flags = FE_ALL_EXCEPT & ~FE_INEXACT;

thread_local bool dawdles = false;
thread_local random_source whims(0);

/// Starts new threads for each job, and waits for them.
class fresh_threads final : public executor {
public:
    explicit fresh_threads(const scenario& s) : s_(s) {}

    int concurrency() const noexcept override { return s_.threads; }

    void run(int threads, job work) override {
        most_threads = std::max(most_threads, threads);
        const bool together = s_.workers == crew::together;
        std::latch ready(together ? threads : threads - 1);
        const auto join_in = [&](std::uint32_t member) {
            dawdles = together;
            whims = random_source(s_.seed + member);
            ready.arrive_and_wait();
            work();
            dawdles = false;
        };
        std::vector<std::jthread> others;
        for (int member = 1; member < threads; ++member)
            others.emplace_back([&, member] {
                // A new thread inherits the caller's mode, which would hide a failure to pass it on.
                std::fesetround(FE_TONEAREST);
                workspace_supply::of_this_thread() = {
                    s_.supply == memory::first_only ? memory::none : s_.supply, member};
                join_in(static_cast<std::uint32_t>(member));
            });
        if (together) join_in(0);
    }

    int most_threads = 1;

private:
    const scenario& s_;
};

}  // namespace

void with_rounding(rounding mode, const std::function<void()>& work) {
    std::fesetround(rounding_modes.at(static_cast<std::size_t>(mode)));
    work();
    std::fesetround(FE_TONEAREST);
}

call_effects call_under(const scenario& s, const std::function<void(executor*)>& call) {
    call_effects effects;
    fresh_threads own(s);
    workspace_supply::of_this_thread() = {s.supply};
    with_rounding(s.mode, [&] {
        const int mode = std::fegetround();
        std::feclearexcept(watched_flags);
        call(s.workers == crew::pool ? nullptr : &own);
        effects.flags = std::fetestexcept(watched_flags);
        if (std::fegetround() != mode) effects.fault = "the caller's rounding mode changed";
    });
    effects.workspace_bytes = std::exchange(workspace_supply::of_this_thread(), {}).bytes;
    if (own.most_threads > s.threads) effects.fault = "it asked for more threads than it was allowed";
    if (take_workspace_overrun()) effects.fault = "it wrote past the end of a workspace";
    if (const char* rule = take_broken_rule()) effects.fault = rule;
    return effects;
}

void let_others_overtake() {
    if (dawdles && whims.one_in(32)) std::this_thread::sleep_for(std::chrono::microseconds(20));
}

}  // namespace pentad::test
