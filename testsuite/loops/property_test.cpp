// Draws everything at once. PENTAD_TEST_CASES and PENTAD_TEST_SEED choose the cases, and PENTAD_TEST_SECONDS
// makes the concurrent test a soak of that length.
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "testsuite/loops/harness/draw.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

int case_count() { return static_cast<int>(setting("PENTAD_TEST_CASES", 4000 * effort())); }

TEST(property, any_call_keeps_every_promise) {
    random_source random = random_for_this_test();
    for (int i = case_count(); i > 0; --i) verify(draw_scenario(random));
}

TEST(property, concurrent_calls_keep_every_promise) {
    constexpr int callers = 6;
    using clock = std::chrono::steady_clock;
    const auto deadline = clock::now() + std::chrono::duration<double>(setting("PENTAD_TEST_SECONDS", 0));
    const int least_calls = case_count() / 4;
    random_source seeds = random_for_this_test();
    std::atomic<int> calls = 0;
    const auto keep_calling = [&](std::uint64_t seed) {
        random_source random(seed);
        for (int i = 0; !HasFailure() && (i < least_calls / callers || clock::now() < deadline);
             ++i, ++calls) {
            scenario s = draw_scenario(random);
            if (random.one_in(2)) {
                draw_threads(s, random);
                s.workers = crew::pool;
            }
            verify(s);
        }
    };
    std::vector<std::thread> threads;
    for (int i = 0; i < callers; ++i) threads.emplace_back(keep_calling, seeds.bits());
    for (std::thread& thread : threads) thread.join();
    std::printf("%d calls from %d threads\n", calls.load(), callers);
}

}  // namespace
}  // namespace pentad::test
