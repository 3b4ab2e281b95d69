// The order of tasks for sums that are computed in any order, but must be folded in one.
//
// A thread that folded its own sums would wait for the one before it, and all would move at the pace of the
// slowest. So folding is a task too, and comes a whole wave late:
//
//     compute 0 | compute 1 | fold 0 | compute 2 | fold 1 | ... | fold the last
//
// The price is room for the sums of three waves.
#pragma once

#include <pentad/types.hpp>

namespace pentad::detail {

struct wave_list {
    static constexpr index_t in_flight = 3;

    index_t waves;
    index_t computes, folds;  // in each

    struct place {
        bool is_fold;
        index_t wave, number;  // within the wave's tasks of that kind
        index_t waits_through;
    };

    index_t size() const { return waves * (computes + folds); }

    place operator[](index_t task) const {
        if (task < computes) return {false, 0, task, -1};
        const index_t period = computes + folds;
        const index_t wave = (task - computes) / period + 1;
        const index_t number = (task - computes) % period;
        const index_t before = task - number - 1;
        if (wave == waves) return {true, wave - 1, number, before};
        if (number >= computes) return {true, wave - 1, number - computes, before};
        return {false, wave, number, wave < in_flight ? -1 : before - period};
    }
};

}  // namespace pentad::detail
