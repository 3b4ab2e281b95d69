#include "frame/runtime/handoff.hpp"

#include <gtest/gtest.h>

#include <initializer_list>

#include "config/registry.hpp"
#include "frame/plan/sharing.hpp"

namespace pentad::detail {
namespace {

constexpr clock_stamp start = UINT32_MAX - 1000;  // the clock wraps around in each test

template <clock_stamp Nanoseconds>
clock_stamp after() noexcept {
    return start + Nanoseconds;
}

void note_all(std::initializer_list<std::uint32_t> handoffs, handoff_finding& finding) {
    handoff_timer timer;
    for (const std::uint32_t nanoseconds : handoffs) timer.note(start, start + nanoseconds, finding);
}

index_t delay_after(std::initializer_list<std::uint32_t> handoffs) {
    handoff_finding finding;
    note_all(handoffs, finding);
    return finding.delay(after<1'000'000>);
}

TEST(Handoff, IsSlowOnlyIfSeveralInARowAre) {
    EXPECT_EQ(delay_after({90, 110, 100}), 0);
    EXPECT_EQ(delay_after({340, 50'000}), 0);
    EXPECT_EQ(delay_after({340, 100, 50'000}), 0);
    EXPECT_EQ(delay_after({340, 330, 50'000}), 230);
    EXPECT_EQ(delay_after({340, 330, 350, 100, 100, 100}), 0);
    EXPECT_EQ(delay_after({50'000, 50'000, 50'000}), 500);
}

TEST(Handoff, AFindingLapses) {
    handoff_finding finding;
    note_all({330, 330, 330}, finding);
    EXPECT_EQ(finding.delay(after<9'000'000>), 230);
    EXPECT_EQ(finding.delay(after<11'000'000>), 0);
    EXPECT_EQ(finding.delay(after<1000>), 0) << "it came back when the clock had gone round";
}

TEST(Handoff, ADelayKeepsOnlyBriefCallsOnOneThread) {
    const config tuning = automatic_config();
    const resources usual = {.tuning = &tuning, .threads = 64};
    resources delayed = usual;
    delayed.handoff_delay = 230;
    EXPECT_GT(threads_for(15'000, usual), 1);
    EXPECT_EQ(threads_for(15'000, delayed), 1);
    EXPECT_EQ(threads_for(100'000, delayed), threads_for(100'000, usual));
}

}  // namespace
}  // namespace pentad::detail
