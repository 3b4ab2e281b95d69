// Many callers, few resources, and how much a call takes of them.
#include <sys/resource.h>
#include <unistd.h>

#include <latch>
#include <thread>

#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"

namespace pentad::test {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20U;

TEST(Load, SixtyFourCallersAtOnce) {
    in_own_process([] {
        constexpr std::size_t callers = 64;
        const std::vector<call> calls = every_call(30);
        std::latch start(callers);
        std::vector<std::jthread> threads;
        for (std::size_t first = 0; first < callers; ++first) {
            threads.emplace_back([&, first] {
                std::vector<std::unique_ptr<trial>> own;
                for (std::size_t i = first; i < calls.size(); i += callers)
                    own.push_back(std::make_unique<trial>(calls[i]));
                start.arrive_and_wait();
                for (const auto& attempt : own) attempt->run();
                for (const auto& attempt : own) EXPECT_EQ(attempt->check(), "");
            });
        }
        threads.clear();
        usleep(10'000);  // a joined thread may still be listed
        EXPECT_GT(process_status("Threads"), 1);
        EXPECT_LE(process_status("Threads"), 4);
    });
}

TEST(Load, ThousandsOfShortLivedCallersLeaveNothingBehind) {
    in_own_process([] {
        const trial attempt({.m = 100, .n = 90, .k = 110, .transa = 'T', .beta = 0});
        const auto come_and_go = [&](int callers) {
            for (int i = 0; i < callers; ++i) std::jthread([&] { attempt.run(); }).join();
            return process_status("VmRSS");
        };
        const long warm_kib = come_and_go(100);
        EXPECT_LT(come_and_go(3000) - warm_kib, 2048);
        EXPECT_EQ(attempt.check(), "");
    });
}

TEST(Load, ACallerMayHaveAStackOf128KiB) {
    const std::string printed = stderr_of({}, [] {
        pthread_attr_t options;
        pthread_attr_init(&options);
        ASSERT_EQ(pthread_attr_setstacksize(&options, 128 << 10), 0);
        pthread_attr_setguardsize(&options, 4 * mib);
        const auto body = [](void*) -> void* {
            expect_every_call_right(31);
            return nullptr;
        };
        pthread_t thread{};
        ASSERT_EQ(pthread_create(&thread, &options, body, nullptr), 0);
        pthread_join(thread, nullptr);
    });
    EXPECT_EQ(printed, "");
}

TEST(Load, IdleWorkersUseNoCpu) {
    for (const char* threads : {"2", "1000"}) {
        stderr_of({{"PENTAD_NUM_THREADS", threads}}, [] {
            const trial attempt(large_call);
            for (int round = 0; round < 3; ++round) attempt.run();
            const std::clock_t before = std::clock();
            usleep(300'000);
            EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 50);
            EXPECT_GT(process_status("Threads"), 1);
        });
    }
}

void run_without_memory(const trial& attempt) {
    rlimit usual{};
    getrlimit(RLIMIT_AS, &usual);
    const rlimit none{0, usual.rlim_max};
    setrlimit(RLIMIT_AS, &none);
    interposed.refuses_memory = true;
    attempt.run();
    interposed.refuses_memory = false;
    setrlimit(RLIMIT_AS, &usual);
}

TEST(Shortage, CallsAreRightWithNoAddressSpaceLeft) {
    // On a thread, whose stack is already mapped.
    const std::string printed = stderr_of({}, [] {
        std::jthread([] {
            for (const call& each : every_call(32)) {
                const trial attempt(each);
                run_without_memory(attempt);
                EXPECT_EQ(attempt.check(), "");
            }
            EXPECT_GT(interposed.refusals, 0);
        }).join();
    });
    EXPECT_EQ(printed, "");
}

TEST(Shortage, TheBitsDoNotDependOnMemory) {
    const auto make_inexact = [](values& given) {
        for (dense<cdouble>* x : {&given.a, &given.b, &given.c}) {
            for (cdouble& element : x->values) element *= 0.7;
        }
    };
    in_own_process([&] {
        // The library keeps its workspaces, so all the calls without memory come first.
        const std::vector<call> calls = every_call(33);
        std::vector<dense<cdouble>> results;
        for (const bool has_memory : {false, true}) {
            for (std::size_t i = 0; i < calls.size(); ++i) {
                const trial attempt(calls[i], {.adjust = make_inexact});
                interposed.refuses_memory = !has_memory;
                attempt.run();
                interposed.refuses_memory = false;
                results.push_back(attempt.result());
                const auto& [first, last] = std::tie(results[i].values, results.back().values);
                EXPECT_EQ(std::memcmp(first.data(), last.data(), last.size() * sizeof(cdouble)), 0)
                    << calls[i].text();
            }
        }
        EXPECT_GT(interposed.refusals, 0);
    });
}

TEST(Shortage, TheProvidersAreLookedForAgainOnceThereIsMemory) {
    const std::string printed = stderr_of({{"PENTAD_PROVIDERS", "nobody"}}, [] {
        trial attempt({.m = 4, .n = 4, .k = 4});
        interposed.refuses_memory = true;
        attempt.run();
        interposed.refuses_memory = false;
        EXPECT_GT(interposed.refusals, 0);
        EXPECT_EQ(attempt.check(), "");
        expect_right(attempt);
    });
    EXPECT_TRUE(printed.starts_with("pentad: ignoring PENTAD_PROVIDERS=nobody")) << printed;
}

TEST(Shortage, CallsAreRightWhenNoThreadCanStartAndUseThemOnceTheyCan) {
    in_own_process([] {
        interposed.refuses_threads = true;
        expect_every_call_right(34);
        EXPECT_GT(interposed.refusals, 0);
        interposed.refuses_threads = false;
        usleep(200'000);
        expect_right(large_call);
        EXPECT_GT(process_status("Threads"), 1);
    });
}

/// Starts the workers and loads the topology, and shows that what the library takes is being counted.
void warm_up() {
    const trial attempt(large_call);
    const std::size_t before = interposed.allocated_bytes;
    attempt.run();
    EXPECT_GT(interposed.allocated_bytes - before, std::size_t{32} << 10U);
}

TEST(Workspace, ARepeatedCallAllocatesNothing) {
    for (const bool is_threaded : {false, true}) {
        stderr_of({{"PENTAD_NUM_THREADS", is_threaded ? "2" : "1"}}, [&] {
            warm_up();
            for (const call& each : every_call(35)) {
                // In trmm and trsm a worker takes blocks of its own, on the first call that it is in time
                // for.
                const int workers_blocks = is_threaded && each.is_in_place() ? 3 : 0;
                const trial attempt(each);
                attempt.run();
                const long before = interposed.allocations;
                for (int round = 0; round < workers_blocks + 2; ++round) attempt.run();
                EXPECT_LE(interposed.allocations - before, workers_blocks) << each.text();
            }
        });
    }
}

TEST(Workspace, IsBoundedByTheBlocksizesAndNotByTheProblem) {
    using enum routine;
    // Each has an operand of over 8 MB, where a block of A and a panel of B take 0.1 MB together.
    const call calls[] = {
        {.m = 1100, .n = 1000, .k = 1000, .transa = 'T'},
        {.m = 20'000, .n = 60, .k = 60, .transa = 'T'},
        {.m = 60, .n = 20'000, .k = 60, .transb = 'T'},
        {.m = 60, .n = 60, .k = 20'000, .transa = 'T', .transb = 'T'},
        {.op = syr2k, .m = 1100, .n = 1100, .k = 200},
        {.op = symm, .m = 1100, .n = 200},
        {.op = trmm, .m = 1100, .n = 200},
        {.op = trsm, .m = 60, .n = 20'000},
    };
    stderr_of({{"PENTAD_NUM_THREADS", "2"}, {"PENTAD_BLOCKSIZES", "d:mc=48,kc=64,nc=128"}}, [&] {
        warm_up();
        for (const call& each : calls) {
            const trial attempt(each);
            const std::size_t before = interposed.allocated_bytes;
            attempt.run();
            EXPECT_LT(interposed.allocated_bytes - before, 2 * mib) << each.text();
            EXPECT_EQ(attempt.check(), "");
        }
    });
}

}  // namespace
}  // namespace pentad::test
