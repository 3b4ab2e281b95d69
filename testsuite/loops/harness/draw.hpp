// Draws the parts of a scenario at random.
#pragma once

#include <functional>

#include "testsuite/loops/harness/subjects.hpp"
#include "testsuite/support/effort.hpp"

namespace pentad::test {

using adjustment = std::function<void(scenario&, random_source&)>;

/// The seed, the scalars (alpha is not zero), the conjugations, the layouts, and int8's zero points.
void draw_operands(scenario& s, random_source& random);

/// A triangle, a side and a diagonal.
void draw_structure(scenario& s, random_source& random);

/// A product of up to a few tiles each way, with all of the above.
scenario draw_small(const subject& kernel, random_source& random);

/// Blocks of a tile or two, so that a small product crosses the edge of every loop.
void draw_tiny_blocks(scenario& s, const subject& kernel, random_source& random);
void draw_tiny_caches(scenario& s, random_source& random);
void draw_thresholds(scenario& s, random_source& random);

/// 2 to 8 threads, used whether or not they pay.
void draw_threads(scenario& s, random_source& random);
void draw_forcing(scenario& s, random_source& random);
void draw_epilogue(scenario& s, random_source& random);
void draw_batch(scenario& s, random_source& random);

/// Anything at all.
scenario draw_scenario(random_source& random);

/// Draws `count` small scenarios for each kernel, adjusts them, and verifies them as effort allows.
/// Half have tiny blocks, half are forced, and a quarter have threads.
void verify_each_kernel(int count, const adjustment& adjust, bool (*takes)(const subject&) = nullptr);

inline bool has_level3(const subject& kernel) { return !kernel.base().is_low_precision(); }

}  // namespace pentad::test
