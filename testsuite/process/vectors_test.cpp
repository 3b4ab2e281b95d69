// What a process may count on from levels 1 and 2.
#include <unistd.h>

#include <cfenv>
#include <thread>

#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"
#include "testsuite/vectors/harness/trial.hpp"

namespace pentad::test {
namespace {

/// One of each way to share a call, large enough for threads, and with vectors that need copying.
std::vector<vector_call> shared_calls() {
    random_source random(1);
    std::vector<vector_call> calls;
    const auto add = [&](const char* name, index_t m, index_t n, char trans = 'N') {
        vector_call& call = calls.emplace_back(draw_call(routine_named(name), m, n, random));
        call.trans = trans;
        call.by_rows = false;
        call.incx = 2;
        call.incy = -1;
    };
    for (const char* name : {"daxpy", "zdotc_sub", "dnrm2", "idamax"}) add(name, 0, 120'000);
    for (const char* name : {"zgemv", "zhemv", "zher2", "ztrsv"}) add(name, 400, 400);
    add("dgemv", 9, 9000);
    add("dgemv", 9000, 9, 'T');
    return calls;
}

vector_values expect_right(const vector_call& call,
                           const std::function<void(vector_trial&)>& run = &vector_trial::run) {
    vector_trial attempt(call, overlay());
    run(attempt);
    EXPECT_EQ(attempt.check(), "");
    return attempt.outcome();
}

TEST(Vectors, TheBitsDoNotDependOnMemoryOrThreadsToBeHad) {
    for (std::atomic<bool>* refuses : {&interposed.refuses_memory, &interposed.refuses_threads}) {
        in_own_process([&] {
            // The library keeps its threads and workspaces, so all the calls without them come first.
            std::vector<vector_values> starved;
            for (const vector_call& call : shared_calls()) {
                starved.push_back(expect_right(call, [&](vector_trial& attempt) {
                    *refuses = true;
                    attempt.run();
                    *refuses = false;
                }));
            }
            EXPECT_GT(interposed.refusals, 0);
            usleep(200'000);
            const vector_values* expected = starved.data();
            for (const vector_call& call : shared_calls())
                EXPECT_TRUE(have_same_bits(expect_right(call), *expected++)) << call.text();
            EXPECT_GT(process_status("Threads"), 1);
        });
    }
}

TEST(Vectors, ASmallCallStartsNoThreadAndARepeatedCallAllocatesNothing) {
    in_own_process([] {
        const auto expect_no_allocation = [](const vector_call& call) {
            vector_trial attempt(call, overlay());
            attempt.run();
            const long before = interposed.allocations;
            attempt.run();
            EXPECT_EQ(interposed.allocations - before, 0) << call.text();
        };
        random_source random(2);
        for (const vector_routine& routine : vector_routines())
            expect_no_allocation(draw_call(routine, 40, 40, random));
        EXPECT_EQ(process_status("Threads"), 1);
        expect_right(large_call);  // starts every worker
        for (const vector_call& call : shared_calls()) expect_no_allocation(call);
    });
}

TEST(Vectors, ACallerMayHaveAStackOf128KiB) {
    for (const char* threads : {"1", "4"}) {
        stderr_of({{"PENTAD_NUM_THREADS", threads}}, [] {
            pthread_attr_t options;
            pthread_attr_init(&options);
            ASSERT_EQ(pthread_attr_setstacksize(&options, 128 << 10), 0);
            pthread_attr_setguardsize(&options, 4 << 20);
            const auto body = [](void*) -> void* {
                for (const vector_call& call : shared_calls()) expect_right(call);
                return nullptr;
            };
            pthread_t thread{};
            ASSERT_EQ(pthread_create(&thread, &options, body, nullptr), 0);
            pthread_join(thread, nullptr);
        });
    }
}

TEST(Vectors, AChildForkedDuringCallsHasThreadsOfItsOwn) {
    in_own_process([] {
        const vector_call call = shared_calls()[1];
        vector_trial busy(call, overlay());
        busy.run();
        const std::jthread caller([&](const std::stop_token& stop) {
            while (!stop.stop_requested()) busy.run();
        });
        for (int round = 0; round < 5; ++round) {
            in_child([&] {
                expect_right(call);
                EXPECT_GT(process_status("Threads"), 1);
            });
        }
    });
}

TEST(Vectors, WorkersFollowTheCallersRounding) {
    in_own_process([] {
        expect_right(large_call);  // the workers start out rounding to nearest
        const auto set_threads = reinterpret_cast<void (*)(int)>(dlsym(overlay(), "pentad_set_num_threads"));
        for (const vector_call& call : shared_calls()) {
            const auto outcome = [&](int threads, int mode) {
                vector_trial attempt(call, overlay());
                set_threads(threads);
                std::fesetround(mode);
                attempt.run();
                EXPECT_EQ(std::fegetround(), mode);
                std::fesetround(FE_TONEAREST);
                return attempt.outcome();
            };
            const vector_values upward = outcome(1, FE_UPWARD);
            EXPECT_TRUE(have_same_bits(outcome(4, FE_UPWARD), upward)) << call.text();
            EXPECT_EQ(have_same_bits(outcome(4, FE_TONEAREST), upward), call.routine->does == action::iamax)
                << call.text();
        }
    });
}

TEST(Vectors, AnOverflowOnAnyThreadReachesTheCaller) {
    in_own_process([] {
        const vector_call call = {
            .routine = &routine_named("dscal"), .m = 400'000, .n = 400'000, .alpha = 1e200};
        vector_trial attempt(call, overlay());
        auto* const x = static_cast<double*>(attempt.x.data);
        for (index_t place = 0; place < 16; ++place) {
            std::fill_n(x, call.n, 1);
            x[place * (call.n - 1) / 15] = 1e200;
            std::feclearexcept(FE_ALL_EXCEPT);
            attempt.run();
            EXPECT_NE(std::fetestexcept(FE_OVERFLOW), 0) << place;
        }
        EXPECT_GT(process_status("Threads"), 1);
    });
}

}  // namespace
}  // namespace pentad::test
