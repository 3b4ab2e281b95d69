#include "frame/runtime/team.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <functional>
#include <thread>
#include <vector>

#include <pentad/executor.hpp>

#include "config/processor.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/task_shares.hpp"
#include "frame/runtime/thread_count.hpp"

namespace pentad::detail {
namespace {

/// The most that every machine allows.
constexpr int team_size = 4;

class lambda_executor final : public executor {
public:
    explicit lambda_executor(std::function<void(int, job)> run) : run_(std::move(run)) {}
    int concurrency() const noexcept override { return team_size; }
    void run(int threads, job work) override { run_(threads, work); }

private:
    std::function<void(int, job)> run_;
};

void run_on_new_threads(int count, const std::function<void()>& work) {
    std::vector<std::jthread> threads;
    for (int i = 0; i < count; ++i) threads.emplace_back(work);
}

/// Counts polls, not time, so that a stalled machine does not fail it.
bool eventually(const std::function<bool()>& condition) {
    for (int polls = 0; polls < 100'000 && !condition(); ++polls) usleep(100);
    return condition();
}

/// How often a member other than the caller has claimed a task.
std::atomic<int> tasks_of_helpers{0};

/// Each task adds up the results of earlier ones through plain memory, so a race is a wrong sum, or a report.
void expect_dependent_tasks_are_right(int threads, executor* on, bool brief = false, index_t count = 60) {
    constexpr index_t lag = 3;
    std::vector<index_t> sums(static_cast<std::size_t>(count));
    std::array<task_list::mark, task_list::marks_for(team_size)> marks;
    std::array<std::atomic<int>, team_size> arrivals{};
    std::array<std::atomic<bool>, team_size> is_inside{};
    task_list tasks(count, threads, marks.data());
    const pthread_t caller = pthread_self();
    auto work = [&](int member) {
        ASSERT_TRUE(member >= 0 && member < threads);
        EXPECT_EQ(member == 0, pthread_self() == caller);
        // A member that was called away may come back.
        EXPECT_TRUE(arrivals.data()[member]++ == 0 || (on == nullptr && member != 0));
        EXPECT_FALSE(is_inside.data()[member].exchange(true));
        task_list::cursor mine(tasks, member);
        for (index_t task = 0; (task = mine.claim()) >= 0;) {
            if (member != 0) tasks_of_helpers.fetch_add(1, std::memory_order_relaxed);
            tasks.wait_through(task - lag);
            if (task % 23 == 22) usleep(400);  // long enough to send the others to sleep
            sums.data()[task] += 1 + (task >= lag ? sums.data()[task - lag] : 0);
        }
        is_inside.data()[member] = false;
    };
    run_team(threads, on, brief, work);
    EXPECT_EQ(arrivals[0], 1);
    for (index_t task = 0; task < count; ++task) ASSERT_EQ(sums.data()[task], task / lag + 1) << task;
}

/// Runs `help` on every other member, which member 0 waits for as real work never does.
void with_whole_team(int threads, executor* on, const std::function<void()>& help) {
    usleep(2000);  // the workers fall asleep
    std::atomic<int> arrived{1};
    auto work = [&](int member) {
        if (member != 0) {
            ++arrived;
            help();
        }
        EXPECT_TRUE(eventually([&] { return arrived == threads; }));
    };
    run_team(threads, on, false, work);
}

void expect_modes_and_flags_travel(executor* on) {
    with_whole_team(2, on, [] {});
    std::fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO);
    std::feclearexcept(FE_ALL_EXCEPT);
    const std::uint32_t control = read_fp_state().control;
    with_whole_team(2, on, [&] {
        EXPECT_EQ(read_fp_state().control, without_traps(control));
        volatile double one = 1;
        volatile double zero = 0;
        EXPECT_GT(one + 0x1p-80, 1.0);
        one = one / zero;
    });
    EXPECT_EQ(read_fp_state().control, control);
    EXPECT_NE(std::fetestexcept(FE_DIVBYZERO), 0);

    std::fesetenv(FE_DFL_ENV);
    with_whole_team(2, on, [] {});
    EXPECT_EQ(std::fetestexcept(FE_DIVBYZERO), 0) << "a flag from an earlier call came back";
}

TEST(Pool, WakesEveryMemberAndWaitsForThoseThatBegan) {
    for (int threads = 2; threads <= team_size; ++threads) {
        std::atomic<int> finished{0};
        with_whole_team(threads, nullptr, [&] {
            usleep(3000);
            ++finished;
        });
        EXPECT_EQ(finished, threads - 1);
    }
}

TEST(Pool, DependentTasksAreRightAtAnySize) {
    tasks_of_helpers = 0;
    for (int round = 0; round < 2000; ++round) {
        expect_dependent_tasks_are_right(1 + round % team_size, nullptr, round % 3 == 0,
                                         round % 51 == 0 ? 60 : round % 7);
        if (round % 16 == 0)
            usleep(static_cast<useconds_t>(round / 4));  // around the moment of falling asleep
    }
    EXPECT_GT(tasks_of_helpers, 0);
}

TEST(Pool, ConcurrentCallersShareIt) {
    tasks_of_helpers = 0;
    run_on_new_threads(8, [] {
        for (int round = 0; round < 20; ++round) expect_dependent_tasks_are_right(team_size, nullptr);
    });
    EXPECT_GT(tasks_of_helpers, 0);
}

TEST(Pool, ALaterCallerGetsItsShareOfBusyWorkersAndTheyComeBack) {
    struct busy_call {
        std::atomic<int> helpers{0};
        std::atomic<bool> ends{false};
        std::jthread caller{[this] {
            task_shares tasks(index_t{1} << 40U, team_size);
            auto work = [&](int member) {
                helpers += member != 0 ? 1 : 0;
                for (task_shares::cursor mine(tasks, member); !ends && mine.claim() >= 0;) usleep(200);
                helpers -= member != 0 ? 1 : 0;
            };
            run_team(team_size, nullptr, false, work);
        }};
        ~busy_call() { ends = true; }
    };
    usleep(2000);  // threads beyond the CPUs join only so often
    const busy_call first;
    ASSERT_TRUE(eventually([&] { return first.helpers == team_size - 1; }));
    usleep(2000);
    {
        const busy_call second;
        EXPECT_TRUE(eventually([&] { return second.helpers > 0 && first.helpers > 0; }));
    }
    EXPECT_TRUE(eventually([&] { return first.helpers == team_size - 1; }));
}

TEST(Pool, NoThreadMakesOrWaitsForMoreOffersThanTheLogarithmOfItsTeam) {
    for (const int threads : {2, 3, 61, 192, largest_team}) {
        std::vector<int> invited(threads);
        int latest = 0;
        const std::function<void(member_range, int)> invite = [&](member_range members, int offers_so_far) {
            members.hand_out([&](member_range half) {
                ++invited.at(half.first);
                latest = std::max(latest, ++offers_so_far);
                invite(half.rest(), offers_so_far);
            });
        };
        invite({1, threads}, 0);
        EXPECT_EQ(std::ranges::count(invited, 1), threads - 1);
        EXPECT_EQ(latest, std::bit_width(static_cast<unsigned>(threads - 1)));
    }
}

TEST(TaskList, HoldsBackThoseThatWouldRunTooFarPastASlowTask) {
    constexpr index_t lead = task_list::marks_for(2);
    std::array<task_list::mark, lead> marks;
    task_list tasks(3 * lead, 2, marks.data());
    task_list::cursor slow(tasks, 0);
    ASSERT_EQ(slow.claim(), 0);
    std::atomic<index_t> begun{0};
    std::jthread other([&] {
        for (task_list::cursor fast(tasks, 0); fast.claim() >= 0;) ++begun;
    });
    EXPECT_TRUE(eventually([&] { return begun == lead - 1; }));
    usleep(2000);
    EXPECT_EQ(begun, lead - 1);
    while (slow.claim() >= 0) ++begun;
    other.join();
    tasks.wait_through(3 * lead - 1);
    EXPECT_EQ(begun, 3 * lead - 1);
}

TEST(Pool, AMemberMayCallAgain) {
    with_whole_team(2, nullptr, [] { expect_dependent_tasks_are_right(team_size, nullptr); });
}

TEST(Pool, BriefWorkWakesAWorkerOnlyWhenItKeepsComing) {
    if (usable_cpu_count() < 2) GTEST_SKIP() << "brief work needs a second CPU";
    std::atomic<bool> helped{false};
    const auto call = [&](useconds_t duration) {
        auto work = [&](int member) {
            if (member != 0) helped = true;
            else if (duration > 0) usleep(duration);
        };
        run_team(2, nullptr, true, work);
    };
    // No worker exists or, after the longest stall that is plausible, is awake.
    usleep(200'000);
    for (int calls = 0; calls < 10; ++calls) call(2000);
    EXPECT_FALSE(helped);
    EXPECT_TRUE(eventually([&] {
        for (int calls = 0; calls < 1000; ++calls) call(0);
        return helped.load();
    }));
}

TEST(Pool, ModesGoOutAndFlagsComeBack) { expect_modes_and_flags_travel(nullptr); }

TEST(Executor, MayRunTheJobInAnyManner) {
    std::vector<std::jthread> queue;
    const std::function<void(int, executor::job)> manners[] = {
        [](int, executor::job) {},
        [](int, executor::job) { throw std::runtime_error("no threads"); },
        [](int threads, executor::job work) {
            for (int i = 0; i < 2 * threads; ++i) work();
        },
        [](int threads, executor::job work) { run_on_new_threads(2 * threads, work); },
        [&](int threads, executor::job work) {
            for (int i = 1; i < threads; ++i) queue.emplace_back(work);
        },
        [](int, executor::job work) {
            const std::jthread other(work);
            work();
        },
    };
    tasks_of_helpers = 0;
    for (const auto& manner : manners) {
        int runs = 0;
        lambda_executor on([&](int threads, executor::job work) {
            ++runs;
            manner(threads, work);
        });
        for (int round = 0; round < 10; ++round) expect_dependent_tasks_are_right(team_size, &on);
        EXPECT_EQ(runs, 10);
    }
    EXPECT_GT(tasks_of_helpers, 0);
}

TEST(Executor, AJobFromAnEndedCallDoesNothing) {
    std::vector<executor::job> kept;
    lambda_executor late([&](int, executor::job work) {
        for (const executor::job old : kept) run_on_new_threads(1, old);
        kept.push_back(work);
    });
    std::atomic<int> calls{0};
    auto work = [&](int) { ++calls; };
    for (int round = 0; round < 5; ++round) run_team(team_size, &late, false, work);
    for (const executor::job old : kept) old();
    EXPECT_EQ(kept.size(), 5);
    EXPECT_EQ(calls, 5);
}

TEST(Executor, AThreadThatIsWorkingDeclinesAnotherJob) {
    std::optional<executor::job> stolen;
    lambda_executor on([&](int, executor::job work) {
        stolen = work;
        run_on_new_threads(1, work);
    });
    int calls = 0;
    auto work = [&](int) {
        if (++calls < 10) (*stolen)();
    };
    run_team(team_size, &on, false, work);
    EXPECT_EQ(calls, 2);
}

TEST(Executor, CallsNestPastTheNumberOfGates) {
    int depth = 0;
    lambda_executor on([&](int, executor::job work) {
        if (++depth < 300) expect_dependent_tasks_are_right(2, &on, false, 5);
        work();
    });
    expect_dependent_tasks_are_right(2, &on);
    EXPECT_GT(depth, 100);
}

TEST(Executor, ModesGoOutAndFlagsComeBackAndItsThreadsKeepTheirOwn) {
    std::vector<std::jthread> queue;
    lambda_executor on([&](int, executor::job work) {
        queue.emplace_back([work] {
            std::fesetenv(FE_DFL_ENV);
            work();
            EXPECT_EQ(std::fegetround(), FE_TONEAREST);
            EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
        });
    });
    expect_modes_and_flags_travel(&on);
}

}  // namespace
}  // namespace pentad::detail
