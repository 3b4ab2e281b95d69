// Fork, exit, dlclose and signals.
#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"

namespace pentad::test {
namespace {

constexpr call medium_call{.m = 190, .n = 170, .k = 150, .transa = 'T'};

/// Starts a thread that makes the call until the process ends, and returns as it is about to begin.
void keep_calling(const call& what, bool without_memory = false) {
    static std::atomic<int> started{0};
    const int earlier = started;
    std::thread([attempt = std::make_unique<trial>(what), without_memory] {
        if (without_memory) interposed.refuses_memory = true;
        for (++started;;) attempt->run();
    }).detach();
    while (started == earlier) std::this_thread::yield();
}

TEST(Life, NothingStartsAtLoadTime) {
    const std::string printed = stderr_of({{"PENTAD_NUM_THREADS", "not read yet"}}, [] {
        overlay();
        EXPECT_EQ(process_status("Threads"), 1);
    });
    EXPECT_EQ(printed, "");
}

TEST(Life, AChildOfAForkHasWorkersOfItsOwn) {
    in_own_process([] {
        expect_right(large_call);
        in_child([] {
            expect_every_call_right(20);
            EXPECT_GT(process_status("Threads"), 1);
            in_child([] { expect_right(large_call); });
        });
        expect_right(large_call);
    });
}

TEST(Life, AForkMayInterruptAnotherThreadsCall) {
    in_own_process([] {
        keep_calling(medium_call);
        keep_calling({.op = routine::trsm, .m = 200, .n = 200, .alpha = 0.5});
        trial attempt(medium_call);
        for (int forks = 0; forks < 40; ++forks) in_child([&] { expect_right(attempt); });
    });
}

TEST(Life, AForkMayInterruptTheVeryFirstCall) {
    for (useconds_t delay = 0; delay < 12'000; delay += 10 + delay / 4) {
        const std::string printed = stderr_of({{"PENTAD_CONFIG", delay % 2 == 0 ? "auto" : "portable"}}, [&] {
            trial attempt(medium_call);
            keep_calling(medium_call);
            if (delay > 0) usleep(delay);
            in_child([&] { expect_right(attempt); });
        });
        ASSERT_EQ(printed, "") << delay;
        ASSERT_FALSE(HasFailure()) << delay;
    }
}

TEST(Life, AForkWaitsWhileTheLibraryUsesTheDynamicLinker) {
    // It opens a provider, and then itself, to stay loaded under its workers.
    for (const char* file : {"absent.so", "libpentad.so"}) {
        stderr_of({{"PENTAD_PROVIDERS", "./absent.so"}, {"PENTAD_NUM_THREADS", "2"}}, [&] {
            const trial attempt(large_call);
            interposed.slow_file = file;
            std::atomic<bool> has_ended = false;
            const std::jthread caller([&] {
                attempt.run();
                has_ended = true;
            });
            while (!interposed.is_lingering && !has_ended) std::this_thread::yield();
            in_child([&] { EXPECT_FALSE(interposed.is_lingering) << file; });
        });
    }
}

TEST(Life, AForkMayInterruptACallThatHoldsTheReserve) {
    in_own_process([] {
        const trial attempt(medium_call);
        keep_calling(large_call, true);
        for (int forks = 0; forks < 10; ++forks) {
            usleep(1000);
            in_child([&] {
                attempt.run();
                interposed.refuses_memory = false;
                EXPECT_EQ(attempt.check(), "");
            });
        }
    });
}

TEST(Life, CallsWorkFromAtexit) {
    for (const bool has_called_before : {false, true}) {
        in_own_process([&] {
            // Registered before the library is loaded, so it runs after any destructor there.
            std::atexit([] {
                std::vector<call> calls = every_call(21);
                std::erase_if(calls, [](const call& each) { return each.type != 'd'; });
                for (const call& each : calls) expect_right(each);
                std::fflush(nullptr);
                if (testing::Test::HasFailure()) _exit(1);
            });
            overlay();
            if (has_called_before) expect_right(large_call);
        });
    }
}

TEST(Life, ExitMayInterruptACall) {
    for (useconds_t delay = 1; delay < 50'000; delay *= 2) {
        const std::string printed = stderr_of({}, [&] {
            std::atexit([] { usleep(5000); });  // the calls go on after the library's destructors
            keep_calling(medium_call);
            keep_calling({.op = routine::syrk, .m = 200, .n = 200, .k = 200});
            usleep(delay);
        });
        ASSERT_EQ(printed, "");
        ASSERT_FALSE(HasFailure()) << delay;
    }
}

TEST(Life, TheLibraryMayBeOpenedAndClosedRepeatedly) {
    for (const char* path : {OVERLAY_PATH, STATIC_PLUGIN_PATH}) {
        in_own_process([&] {
            for (int round = 0; round < 20; ++round) {
                void* library = dlopen(path, RTLD_NOW);
                ASSERT_NE(library, nullptr) << dlerror();
                const trial attempt(round == 0 ? large_call : medium_call, {}, library);
                attempt.run();
                dlclose(library);  // while the workers still spin
                EXPECT_EQ(attempt.check(), "");
            }
            EXPECT_LE(process_status("Threads"), 4);
        });
    }
}

/// What the library must leave alone.
std::vector<std::uint64_t> process_attributes() {
    std::vector<std::uint64_t> found;
    cpu_set_t cpus{};
    sched_getaffinity(0, sizeof cpus, &cpus);
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) found.push_back(CPU_ISSET(cpu, &cpus));
    for (int resource = 0; resource < RLIM_NLIMITS; ++resource) {
        rlimit limit{};
        getrlimit(static_cast<__rlimit_resource>(resource), &limit);
        found.insert(found.end(), {limit.rlim_cur, limit.rlim_max});
    }
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    for (int number = 1; number <= SIGRTMAX; ++number) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        found.push_back(reinterpret_cast<std::uintptr_t>(action.sa_handler));
        found.push_back(static_cast<std::uint64_t>(sigismember(&blocked, number)));
    }
    return found;
}

TEST(Life, AffinityLimitsAndSignalHandlingAreLeftAlone) {
    const auto call_twice = [] {
        const auto before = process_attributes();
        for (int round = 0; round < 2; ++round) expect_right(large_call);
        EXPECT_TRUE(process_attributes() == before);
    };
    EXPECT_EQ(stderr_of({}, call_twice), "");
    in_own_process([&] {
        const std::jthread pinned([&] {
            cpu_set_t one{};
            CPU_SET(sched_getcpu(), &one);
            sched_setaffinity(0, sizeof one, &one);
            call_twice();
        });
    });
}

TEST(Life, WorkersTakeNoSignals) {
    in_own_process([] {
        expect_right(large_call);
        ASSERT_GT(process_status("Threads"), 1);
        // Each would end the process if a worker took it.
        for (const int number : {SIGINT, SIGTERM, SIGALRM, SIGUSR1, SIGPROF, SIGRTMIN}) {
            sigset_t one;
            sigemptyset(&one);
            sigaddset(&one, number);
            pthread_sigmask(SIG_BLOCK, &one, nullptr);
            kill(getpid(), number);
            usleep(2000);
            const timespec at_once{};
            EXPECT_EQ(sigtimedwait(&one, nullptr, &at_once), number);
        }
    });
}

}  // namespace
}  // namespace pentad::test
