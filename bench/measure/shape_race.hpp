// A race over a list of shapes, in which every result is checked.
#pragma once

#include "bench/measure/race.hpp"
#include "bench/measure/verify.hpp"

namespace pentad::bench {

/// Makes the call on these operands, which outlive it. Empty if the library lacks the routine.
using binder = std::function<timed_call(const operands&)>;

struct entrant {
    column heading;
    std::function<binder()> open;              // runs in the entrant's own process
    std::optional<element> type_instead = {};  // it multiplies the same sizes in another type
    finishing finish = {};                     // it has this epilogue
};

/// A row for each shape, without cells.
std::vector<row> rows_for(const std::vector<shape>& shapes);

/// `results` has a row for each shape. The operands start `offset` bytes past a cache line.
void race_shapes(table& results, const std::vector<shape>& shapes, const std::vector<entrant>& entrants,
                 const race_options& how, std::size_t offset = 0);

}  // namespace pentad::bench
