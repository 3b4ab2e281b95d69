// The clock and the statistics behind every figure.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

#include <pentad/types.hpp>

namespace pentad::bench {

using timed_call = std::function<void()>;

/// Seconds since some fixed moment.
inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Seconds for one call, averaged over as many as fill `least_seconds`.
inline double seconds_per_call(const timed_call& call, double least_seconds = 0) {
    const double start = now();
    // The runs between looks at the clock grow, so that it costs a call of nanoseconds nothing.
    for (index_t done = 0;;) {
        for (const index_t goal = done + done / 4 + 1; done < goal; ++done) call();
        if (const double elapsed = now() - start; elapsed >= least_seconds) return elapsed / done;
    }
}

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace pentad::bench
