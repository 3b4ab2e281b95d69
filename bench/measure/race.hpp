// Times several ways of doing the same work, side by side.
//
// Each contender has a process of its own, which is stopped while the others run, so that neither symbols nor
// spinning threads can interfere. They take their rounds in turn, so that a slow spell hits all alike.
#pragma once

#include <memory>

#include "bench/measure/table.hpp"
#include "bench/measure/timing.hpp"

namespace pentad::bench {

struct job {
    timed_call call = {};             // empty if the contender cannot do this row
    std::shared_ptr<void> data = {};  // what the call works on
    std::string fault = {};           // set if it did it wrongly
    double flops = 0;                 // for each call, where that is not the row's
};

/// Makes the job for the row with this index.
using job_maker = std::function<job(std::size_t)>;

struct contender {
    column heading;
    /// Runs in the contender's process, and again after a crash. What it throws ends the race.
    std::function<job_maker()> start;
};

struct race_options {
    int rounds = 0;  // zero takes as many as fit in about half a second
    std::function<void(const table&, const row&)> after_row = {};
};

/// Fills in the columns of `results`, and the cells of each of its rows.
void race(table& results, const std::vector<contender>& contenders, const race_options& how);

}  // namespace pentad::bench
