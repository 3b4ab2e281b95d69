// Calls from inside callbacks, and inside OpenMP and oneTBB loops, on Pentad's threads and on theirs.
#include <gtest/gtest.h>

#include <atomic>
#include <functional>
#include <vector>

#include <pentad/pentad.hpp>
#ifdef _OPENMP
#include <pentad/executors/openmp.hpp>
#endif
#ifdef HAS_TBB
#include <oneapi/tbb/global_control.h>

#include <pentad/executors/tbb.hpp>
#endif

#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"

namespace pentad::test {
namespace {

[[maybe_unused]] constexpr int outer_tasks = 8;

/// Operations that divide their work in each of the ways, on values that round.
class workload {
public:
    workload() {
        random_source random(1);
        for (double& element : input_) element = random.value<double>() / order;
        expected_ = compute({.max_threads = 1});
    }

    void expect_same_bits(const context* on) const { EXPECT_TRUE(compute({.context = on}) == expected_); }

private:
    static constexpr index_t order = 360;

    std::vector<double> compute(const options& how) const {
        std::vector<double> output(order * order);
        const auto a = col_major(input_.data(), order, order);
        const auto c = col_major(output.data(), order, order);
        const auto deep = col_major(input_.data(), 24, order * order / 24);
        gemm(1.0, a, transposed(a), 0.0, c, how);
        gemm(1.0, deep, transposed(deep), 1.0, col_major(output.data(), 24, 24), how);
        syrk(1.0, a, 1.0, lower(c), how);
        trsm(1.0, unit_lower(a), c, how);
        return output;
    }

    std::vector<double> input_ = std::vector<double>(order * order), expected_;
};

TEST(Nesting, CallbacksMayCallWithNoMemoryLeft) {
    in_own_process([] {
        constexpr index_t n = 300;
        constexpr std::size_t depth = 4;
        const std::vector<double> ones(n * n, 1);
        const auto a = col_major(ones.data(), n, n);
        std::vector<std::vector<double>> outputs(depth, ones);
        std::array<epilogue<double>, depth> steps;
        const auto multiply = [&](std::size_t level) {
            const auto c = col_major(outputs[level].data(), n, n);
            // The threads of trmm each take memory for themselves.
            if (level + 1 == depth) return trmm(1.0, upper(a), c);
            gemm(1.0, transposed(a), a, 0.0, fused(c, steps[level]));
        };
        for (std::size_t level = 0; level < depth; ++level) {
            steps[level].on_tile = [next = level + 1, &multiply](matrix_view<double>, index_t row,
                                                                 index_t col) {
                if (row == 0 && col == 0) multiply(next);
            };
        }
        // Starts the workers, with a product that leaves no workspace behind for the others.
        std::vector<double> sums(n * n);
        gemm_batch(n * n, 1.0, a.block(0, 0, 1, 1), a.block(0, 0, 1, 1), 0.0,
                   batched(col_major(sums.data(), 1, 1), 1));

        interposed.refuses_memory = true;
        multiply(0);
        interposed.refuses_memory = false;
        EXPECT_GT(interposed.refusals, 0);
        for (std::size_t level = 0; level < depth; ++level) {
            for (index_t i = 0; i < n * n; ++i)
                ASSERT_EQ(outputs[level].data()[i], level + 1 < depth ? n : n - i % n);
        }
    });
}

/// Shows that the library did ask the adapter for threads.
class counting_executor final : public executor {
public:
    explicit counting_executor(executor& inner) : inner_(inner) {}
    int concurrency() const noexcept override { return inner_.concurrency(); }
    void run(int threads, job work) override {
        ++runs;
        inner_.run(threads, work);
    }

    std::atomic<int> runs{0};

private:
    executor& inner_;
};

#ifdef _OPENMP

TEST(OpenMp, ACallInsideARegionStartsNoThreads) {
    in_own_process([] {
        const workload work;
#pragma omp parallel for num_threads(3)
        for (int task = 0; task < outer_tasks; ++task) work.expect_same_bits(nullptr);
        EXPECT_EQ(process_status("Threads"), 3);
        work.expect_same_bits(nullptr);
        EXPECT_GT(process_status("Threads"), 3);
    });
}

TEST(OpenMp, TheExecutorKeepsTheBitsNestedOrNot) {
    in_own_process([] {
        const workload work;
        openmp_executor adapter;
        counting_executor counted(adapter);
        const context on({.executor = &counted});
        omp_set_num_threads(3);
        work.expect_same_bits(&on);
        EXPECT_GT(counted.runs, 0);
        for (const int levels : {1, 2}) {
            omp_set_max_active_levels(levels);
            counted.runs = 0;
#pragma omp parallel for
            for (int task = 0; task < outer_tasks; ++task) work.expect_same_bits(&on);
            EXPECT_EQ(counted.runs > 0, levels == 2);
        }
    });
}

#else
TEST(OpenMp, IsMissing) { GTEST_SKIP() << "this compiler has no OpenMP runtime"; }
#endif

#ifdef HAS_TBB

TEST(Tbb, NestedCallsKeepTheBitsOnEitherPool) {
    in_own_process([] {
        const workload work;
        tbb_executor adapter;
        counting_executor counted(adapter);
        const context on({.executor = &counted});
        const oneapi::tbb::global_control allowed(oneapi::tbb::global_control::max_allowed_parallelism, 4);
        oneapi::tbb::task_arena(4).execute([&] {
            work.expect_same_bits(&on);
            oneapi::tbb::parallel_for(
                0, outer_tasks, [&](int task) { work.expect_same_bits(task % 4 == 0 ? nullptr : &on); });
        });
        EXPECT_GT(counted.runs, outer_tasks);
    });
}

#else
TEST(Tbb, IsMissing) { GTEST_SKIP() << "oneTBB is not installed"; }
#endif

}  // namespace
}  // namespace pentad::test
