// The search of `pentad tune`, on a model of a machine, so that no test depends on a clock.
#include "bench/tune/search.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "bench/random.hpp"

namespace pentad::bench {
namespace {

/// Small blocks pay overheads, and a block of A that outgrows L2 pays for misses.
double modelled_seconds(const blocksizes& b) {
    const double overflow = std::max(0.0, b.mc * b.kc * 8.0 / (384 * 1024) - 1);
    return 1 + 3.0 / b.mc + 12.0 / b.kc + 20.0 / b.nc + 0.3 * overflow / (1 + overflow);
}

search_result search(double (*model)(const blocksizes&), const blocksizes& start, int seed, int& timings) {
    constexpr int allowed_timings = 300;
    random_numbers random(seed);
    const auto multiple = [](index_t size, index_t unit) {
        return std::max(unit, (size + unit / 2) / unit * unit);
    };
    timings = 0;
    return search_blocksizes(
        {.rounded =
             [&](const blocksizes& b) { return blocksizes{multiple(b.mc, 12), b.kc, multiple(b.nc, 4)}; },
         .fit_problem = [](const blocksizes&) { return blocksizes{700, 700, 1400}; },
         .seconds =
             [&](const blocksizes& b) {
                 ++timings;
                 return model(b) * (1 + 0.015 * random.signed_unit());
             },
         .progress = [&] { return static_cast<double>(timings) / allowed_timings; }},
        start);
}

TEST(Search, ComesWithinThreePercentOfGoodBlocksizesFromBadOnes) {
    const double good = modelled_seconds({132, 368, 4080});
    int timings = 0;
    for (const blocksizes start :
         {blocksizes{12, 4, 4}, {2400, 2000, 8}, {12, 4000, 100'000}, {4800, 8, 4080}})
        for (int seed = 0; seed < 10; ++seed) {
            const search_result found = search(modelled_seconds, start, seed, timings);
            EXPECT_LT(modelled_seconds(found.best), 1.03 * good)
                << "from MC " << start.mc << ", seed " << seed;
            EXPECT_GT(found.speedup, 1.1);
            EXPECT_LE(timings, 301);
        }
}

TEST(Search, SeldomMistakesNoiseForAGain) {
    int moves = 0;
    int timings = 0;
    for (int seed = 0; seed < 100; ++seed)
        moves += search([](const blocksizes&) { return 1.0; }, {96, 256, 1000}, seed, timings).speedup != 1;
    EXPECT_LE(moves, 5);
}

}  // namespace
}  // namespace pentad::bench
