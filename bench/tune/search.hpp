// Searches for faster blocksizes by comparing them in pairs.
#pragma once

#include <functional>

#include <pentad/kernel.hpp>

namespace pentad::bench {

/// What the search needs from the machine. Tests put a model in its place.
struct search_space {
    /// The nearest blocksizes that the kernel allows.
    std::function<blocksizes(const blocksizes&)> rounded;
    /// Prepares a product that suits the speed of these blocksizes. Returns the sizes past which a block
    /// makes no difference to it.
    std::function<blocksizes(const blocksizes&)> fit_problem;
    /// Times that product once.
    std::function<double(const blocksizes&)> seconds;
    /// The share of the allowed time that is gone.
    std::function<double()> progress;
};

struct search_result {
    blocksizes best;
    double speedup = 1;
};

/// Returns `start` unless something is faster by more than the noise.
search_result search_blocksizes(const search_space& space, const blocksizes& start);

}  // namespace pentad::bench
