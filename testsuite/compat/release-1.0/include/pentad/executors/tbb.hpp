// Runs Pentad on the program's oneTBB threads. Link with -ltbb.
#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>

#include <pentad/executor.hpp>

namespace pentad {

/// Spawns tasks in the calling thread's arena, so a call inside a parallel loop gets only idle threads.
class tbb_executor final : public executor {
public:
    int concurrency() const noexcept override { return oneapi::tbb::this_task_arena::max_concurrency(); }

    void run(int threads, job work) override {
        // Isolated, or the caller could start an unrelated outer task while it waits, with its own half done.
        oneapi::tbb::this_task_arena::isolate([&] {
            oneapi::tbb::parallel_for(0, threads, [work](int) { work(); }, oneapi::tbb::simple_partitioner{});
        });
    }
};

}  // namespace pentad
