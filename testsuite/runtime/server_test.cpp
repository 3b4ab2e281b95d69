// Real teams of a server's size, on a made-up machine with two nodes and 192 CPUs.
#include <gtest/gtest.h>

#include <cstring>
#include <mutex>
#include <pentad/pentad.hpp>
#include <random>
#include <set>

#include "frame/api/internal.hpp"
#include "frame/runtime/placement.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/thread_count.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

struct Server : testing::Test {
    void SetUp() override {
        if (usable_cpu_count() < 192 || l3_groups() < 2)
            GTEST_SKIP() << "it needs hwloc and PENTAD_TEST_MACHINE=xeon";
    }

    template <class T>
    static std::vector<T> drawn(index_t count) {
        std::minstd_rand random(static_cast<unsigned>(count));
        std::vector<T> values(count);
        for (T& each : values) each = static_cast<T>(static_cast<double>(random() % 20001) / 100 - 100);
        return values;
    }

    /// `compute` returns the bytes of its result. Small blocks make long lists of tasks from small problems.
    static void expect_same_bits(split sharing, const std::function<std::string(const options&)>& compute) {
        const config tuning = config_of(context({.blocks = {.mc = 24, .kc = 32, .nc = 32}}));
        const auto with_threads = [&](int threads) {
            const context where =
                make_context(tuning,
                             {.route = sharing == split::automatic ? path::automatic : path::packed,
                              .sharing = sharing,
                              .all_threads = true},
                             threads);
            return compute({.context = &where});
        };
        const std::string alone = with_threads(1);
        for (const int threads : {61, 192})
            EXPECT_TRUE(with_threads(threads) == alone) << name_of(sharing) << " " << threads;
    }

    template <class T>
    static std::string bytes_of(const std::vector<T>& values) {
        return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
    }

    template <class In, class Out>
    static void expect_same_product(split sharing, index_t m, index_t n, index_t k) {
        const std::vector<In> a = drawn<In>(m * k), b = drawn<In>(k * n);
        expect_same_bits(sharing, [&](const options& how) {
            std::vector<Out> c = drawn<Out>(m * n);
            const auto operands =
                std::tuple(col_major(a.data(), m, k), col_major(b.data(), k, n), col_major(c.data(), m, n));
            const explanation plan = explain(get<0>(operands), get<1>(operands), get<2>(operands), how);
            EXPECT_TRUE(plan.threads == 1 ||
                        (plan.threads > 50 && plan.details.find(name_of(sharing)) != std::string::npos))
                << plan;
            gemm(2, get<0>(operands), get<1>(operands), 3, get<2>(operands), how);
            return bytes_of(c);
        });
    }
};

TEST_F(Server, WorkersWakeEachOtherUntilEveryMemberHasCome) {
    for (const int threads : {61, 192}) {
        std::atomic<int> arrived{0};
        std::mutex mutex;
        std::set<int> members;
        auto work = [&](int member) {
            ++arrived;
            for (int polls = 0; polls < 3000 && arrived < threads; ++polls) usleep(10'000);
            const std::lock_guard lock(mutex);
            members.insert(member);
        };
        run_team(threads, nullptr, false, work);
        EXPECT_EQ(members.size(), threads);
        EXPECT_EQ(*members.rbegin(), threads - 1);
    }
}

TEST_F(Server, EverySplitHasTheBitsOfOneThread) {
    expect_same_product<float, float>(split::blocks, 700, 130, 40);
    expect_same_product<double, double>(split::shared_b, 300, 170, 100);
    expect_same_product<float, float>(split::depth, 9, 7, 45'000);
    expect_same_product<std::complex<float>, std::complex<float>>(split::depth, 70, 50, 900);
    expect_same_product<std::int8_t, float>(split::depth, 20, 9, 9000);
}

TEST_F(Server, TrianglesFactorisationsAndBatchesHaveThemToo) {
    constexpr index_t n = 260;
    const std::vector<double> a = drawn<double>(n * n);
    expect_same_bits(split::shared_b, [&](const options& how) {
        std::vector<double> c(n * n);
        syrk(1.0, col_major(a.data(), n, 70), 0.0, lower(col_major(c.data(), n, n)), how);
        return bytes_of(c);
    });
    expect_same_bits(split::automatic, [&](const options& how) {
        std::vector<double> factors = a;
        std::vector<index_t> pivots(n);
        EXPECT_EQ(lu_factor(col_major(factors.data(), n, n), pivots, how), 0);
        return bytes_of(factors) + bytes_of(pivots);
    });
    expect_same_bits(split::automatic, [&](const options& how) {
        std::vector<double> c(a.size());
        const auto items = batched(col_major(a.data(), 8, 8), 64);
        gemm_batch(1000, 1.0, items, items, 0.0, batched(col_major(c.data(), 8, 8), 64), how);
        return bytes_of(c);
    });
}

TEST_F(Server, AWorkspaceIsReusedOnlyOnItsOwnNode) {
    ASSERT_EQ(node_count(), 2);
    constexpr std::size_t bytes = 37 << 20;
    const std::byte* const first = workspace(bytes, 0).data();
    const std::byte* const second = workspace(bytes, 1).data();
    EXPECT_NE(first, second);
    EXPECT_EQ(workspace(bytes, 0).data(), first);
    EXPECT_EQ(workspace(bytes).data(), node_of_this_thread() == 0 ? first : second);
    const workspace spread(bytes, workspace::all_nodes);
    EXPECT_TRUE(spread.data() != first && spread.data() != second);
}

}  // namespace
}  // namespace pentad::detail
