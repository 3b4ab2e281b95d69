// The sizes of one CPU's caches, for a first call that cannot wait for a survey of the whole machine.
#pragma once

#include <cstdint>

namespace pentad::os {

/// Bytes of data cache: l1 and l2 for one core, l3 for all the cores that share it. Zero where unknown or
/// absent.
struct cache_bytes {
    std::int64_t l1 = 0, l2 = 0, l3 = 0;
};

/// Reads half a dozen small files, and allocates nothing. `root` goes before every path.
cache_bytes caches_of(int cpu, const char* root = "") noexcept;

}  // namespace pentad::os
