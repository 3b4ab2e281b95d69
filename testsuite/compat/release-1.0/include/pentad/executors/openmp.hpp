// Runs Pentad on the program's OpenMP threads. Compile with -fopenmp.
#pragma once

#ifndef _OPENMP
#error "<pentad/executors/openmp.hpp> needs OpenMP: compile with -fopenmp"
#endif

#include <omp.h>

#include <pentad/executor.hpp>

namespace pentad {

/// Opens a parallel region for each call. Inside another region it follows OpenMP's rules for nesting.
class openmp_executor final : public executor {
public:
    int concurrency() const noexcept override {
        return omp_get_active_level() < omp_get_max_active_levels() ? omp_get_max_threads() : 1;
    }

    void run(int threads, job work) override {
#pragma omp parallel num_threads(threads)
        work();
    }
};

}  // namespace pentad
