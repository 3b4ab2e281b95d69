// The most arithmetic that one core can do.
#pragma once

namespace pentad::bench {

/// Runs independent multiply-adds on the widest vectors, in registers alone. Returns the double-precision
/// flops that it did, which are the same each time.
double run_peak_loop();

}  // namespace pentad::bench
