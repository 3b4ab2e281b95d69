// Fork, exit, dlclose and signals.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "testsuite/machines/machines.hpp"
#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"

namespace pentad::test {
namespace {

constexpr call medium_call{.m = 190, .n = 170, .k = 150, .transa = 'T'};

std::atomic<long> calls_begun{0};
std::atomic<long> calls_ended{0};

/// Starts a thread that makes the call until the process ends, and returns as it is about to begin.
void keep_calling(const call& what, bool without_memory = false) {
    static std::atomic<int> started{0};
    const int earlier = started;
    std::thread([attempt = std::make_unique<trial>(what), without_memory] {
        if (without_memory) interposed.refuses_memory = true;
        for (++started;; ++calls_ended) {
            ++calls_begun;
            attempt->run();
        }
    }).detach();
    while (started == earlier) std::this_thread::yield();
}

void* const shared_page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

/// Runs `body` in children until `count` of them have been forked during a call of keep_calling.
void fork_during_calls(int count, const std::function<void()>& body) {
    auto* const hits = static_cast<int*>(shared_page);
    *hits = 0;
    for (int forks = 0; *hits < count; ++forks) {
        ASSERT_LT(forks, 20 * count) << "too few forks met a call";
        in_child([&] {
            *hits += calls_begun > calls_ended ? 1 : 0;
            body();
        });
    }
}

/// Makes the call on another thread, and forks where `arm` makes that linger. False if it never does.
bool fork_where_it_lingers(const trial& attempt, const std::function<void()>& arm,
                           const std::function<void()>& child) {
    watch_forks();
    std::atomic<bool> has_ended = false;
    const std::jthread caller([&] {
        arm();
        attempt.run();
        interposed.lingers_at_allocation = 0;
        has_ended = true;
    });
    while (!interposed.is_lingering && !has_ended) std::this_thread::yield();
    if (has_ended) return false;
    in_child(child);
    return true;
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
        fork_during_calls(40, [&] { expect_right(attempt); });
    });
}

TEST(Life, AForkMayInterruptTheVeryFirstCall) {
    // On the real machine, so that the forks meet all that hwloc does there.
    int interruptions = 0;
    for (long step = 1;; step += 1 + step / 2, ++interruptions) {
        const std::string printed = stderr_of(
            {{"PENTAD_CONFIG", step % 2 == 0 ? "auto" : "portable"}, {"OMP_NUM_THREADS", "2"}}, [&] {
                pretend_to_be("host");
                const trial interrupted(medium_call);
                trial attempt(medium_call);
                const auto arm = [&] { interposed.lingers_at_allocation = interposed.allocations + step; };
                if (!fork_where_it_lingers(interrupted, arm, [&] { expect_right(attempt); }))
                    std::fputs("past the end", stderr);
                EXPECT_EQ(interrupted.check(), "");
            });
        if (printed == "past the end") break;
        ASSERT_EQ(printed, "") << step;
        ASSERT_FALSE(HasFailure()) << step;
    }
    EXPECT_GE(interruptions, 2);
}

TEST(Life, AForkWaitsWhileTheLibraryUsesTheDynamicLinker) {
    // It opens a provider, and then itself, to stay loaded under its workers.
    for (const char* file : {"absent.so", "libpentad.so"}) {
        stderr_of({{"PENTAD_PROVIDERS", "./absent.so"}, {"PENTAD_NUM_THREADS", "2"}}, [&] {
            EXPECT_TRUE(fork_where_it_lingers(
                trial(large_call), [&] { interposed.lingers_at_file = file; },
                [&] { EXPECT_FALSE(interposed.is_lingering) << file; }))
                << "it never opened " << file;
        });
    }
}

TEST(Life, AForkMayInterruptACallThatHoldsTheReserve) {
    in_own_process([] {
        const trial attempt(medium_call);
        keep_calling(large_call, true);
        while (calls_ended == 0) std::this_thread::yield();
        if (interposed.refusals == 0) _exit(1);  // there is no memory for a message
        fork_during_calls(10, [&] {
            attempt.run();
            interposed.refuses_memory = false;
            EXPECT_EQ(attempt.check(), "");
        });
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
            // Registered before the library is loaded, so whole calls run after whatever it does at exit.
            std::atexit([] {
                for (const long earlier = calls_ended; calls_ended < earlier + 3;) usleep(100);
            });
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
            EXPECT_GT(process_status("Threads"), 1);
            EXPECT_LE(process_status("Threads"), 4);
        });
    }
}

/// What the library must leave alone.
std::vector<std::uint64_t> process_attributes() {
    const std::vector<int> cpus = cpus_of(pthread_self());
    std::vector<std::uint64_t> found(cpus.begin(), cpus.end());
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
    // On the real machine too, whose CPUs hwloc would like to visit.
    for (const char* machine : {"dual", "host"}) {
        in_own_process([&] {
            pretend_to_be(machine);
            call_twice();
        });
        in_own_process([&] {
            pretend_to_be(machine);
            const std::jthread pinned([&] {
                pin_this_thread({sched_getcpu()});
                call_twice();
            });
        });
    }
}

TEST(Life, WorkersOfAPinnedCallerMayUseEveryCpu) {
    in_own_process([] {
        pretend_to_be("octa");
        const std::jthread pinned([] {
            pin_this_thread({3});
            expect_right(large_call);
            ASSERT_NE(interposed.newest_thread, pthread_self());
            EXPECT_EQ(cpus_of(interposed.newest_thread).size(), 8);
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
