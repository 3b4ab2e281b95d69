#include "bench/tune/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace pentad::bench {
namespace {

constexpr double least_gain = 0.005;
constexpr double obvious_gain = 0.4;   // no noise is that large twice running
constexpr double standard_errors = 3;  // many candidates are tried, and each looked at often
constexpr double search_share = 0.88;  // the rest of the time confirms the result

/// The speedup, if the challenger is faster by more than the noise. The two take turns at going first.
std::optional<double> duel(const search_space& space, const blocksizes& holder, const blocksizes& challenger,
                           int most_pairs, double deadline) {
    constexpr int fewest_pairs = 4;
    double sum = 0;
    double sum_of_squares = 0;
    double least = HUGE_VAL;
    for (int pairs = 1; pairs <= most_pairs && space.progress() < deadline; ++pairs) {
        const bool holder_first = pairs % 2 == 0;
        const double first = space.seconds(holder_first ? holder : challenger);
        const double second = space.seconds(holder_first ? challenger : holder);
        const double gain = std::log(holder_first ? first / second : second / first);
        sum += gain;
        sum_of_squares += gain * gain;
        least = std::min(least, gain);
        const double mean = sum / pairs;
        if (mean < -obvious_gain || (pairs > 1 && mean < least_gain)) break;
        if (pairs == 1) continue;
        const double error = std::sqrt(std::max(0.0, sum_of_squares / pairs - mean * mean) / (pairs - 1));
        if (least > obvious_gain || (pairs >= fewest_pairs && mean > standard_errors * error))
            return std::exp(mean);
    }
    return std::nullopt;
}

class pattern_search {
public:
    pattern_search(const search_space& space, const blocksizes& start)
        : result{start}, space_(space), limits_(space.fit_problem(start)) {}

    /// Tries each block larger and smaller by the factor, and all of them larger together.
    bool improve(double factor) {
        const double up = factor;
        const double down = 1 / factor;
        bool moved = false;
        for (const auto& [mc, kc, nc] : {std::array{up, up, up},
                                         {1, up, 1},
                                         {up, 1, 1},
                                         {1, 1, up},
                                         {1, down, 1},
                                         {down, 1, 1},
                                         {1, 1, down},
                                         {down, up, 1},
                                         {up, down, 1}})
            if (step(mc, kc, nc)) {
                moved = true;
                while (step(mc, kc, nc)) {
                }
            }
        return moved;
    }

    search_result result;

private:
    bool step(double mc, double kc, double nc) {
        // Only sizes that the product can tell apart are worth comparing.
        const auto scaled = [](index_t size, double factor, index_t limit) {
            const index_t next = std::max<index_t>(1, std::llround(std::min(size, limit) * factor));
            return factor == 1 || (next >= limit && size >= limit) ? size : std::min(next, limit);
        };
        const blocksizes& best = result.best;
        const blocksizes next =
            space_.rounded({scaled(best.mc, mc, limits_.mc), scaled(best.kc, kc, limits_.kc),
                            scaled(best.nc, nc, limits_.nc)});
        if (next.mc == best.mc && next.kc == best.kc && next.nc == best.nc) return false;
        const auto speedup = duel(space_, best, next, 10, search_share);
        if (!speedup) return false;
        result = {next, result.speedup * *speedup};
        limits_ = space_.fit_problem(next);
        return true;
    }

    const search_space& space_;
    blocksizes limits_;
};

}  // namespace

search_result search_blocksizes(const search_space& space, const blocksizes& start) {
    pattern_search search(space, start);
    // Noise can hide a gain once, so the search ends only after two passes that find nothing.
    for (int idle_passes = 0; idle_passes < 2 && space.progress() < search_share; ++idle_passes)
        for (const double factor : {3.0, 1.7, 1.3})
            if (search.improve(factor)) idle_passes = -1;

    // The winner of many duels may just be the luckiest, so a small gain must show again in fresh timings.
    const search_result& found = search.result;
    if (found.speedup == 1 || std::log(found.speedup) > obvious_gain) return found;
    const auto confirmed = duel(space, start, found.best, 40, 1);
    return confirmed ? search_result{found.best, *confirmed} : search_result{start};
}

}  // namespace pentad::bench
