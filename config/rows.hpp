// The registry's table: one row for each kind of CPU.
#pragma once

#include <span>

#include "config/config.hpp"
#include "config/cpu.hpp"

namespace pentad::detail {

/// A row's choices for one input type. Whatever is left out comes from the first method in the catalog that
/// the row allows, then from that method's own blocksizes, then from the cache model.
struct row_entry {
    const char* kernel = nullptr;  // the name of the method to put first; ignored on a CPU that cannot run it
    index_t mc = 0, kc = 0, nc = 0;
};

/// Features whose kernels have yet to pass `pentad check` on silicon. Only a row that needs them uses them.
inline constexpr cpu_features unproven_features = cpu_features::amx;

struct config_row {
    const char* name = "";
    cpu_features needs = cpu_features::none;
    /// No method that needs any of these is used. Every other feature of the CPU is, even one that is newer
    /// than the row, unless it is unproven.
    cpu_features avoids = cpu_features::none;
    /// Features whose vectors are slow to load and to store, above all across cache lines. Levels 1 and 2 do
    /// without them, and so do the products that `suits_narrow_vectors`.
    cpu_features too_wide_to_stream = cpu_features::none;
    /// Whether the row was tuned for a CPU that has `needs`. Null means any such CPU.
    bool (*matches)(const cpu_identity& cpu) = nullptr;
    cache_sizes caches = {};  // the usual sizes, for when the machine does not tell its own
    index_t a_share = usual_a_share;
    row_entry s = {}, d = {}, c = {}, z = {}, bf16 = {}, i8 = {}, f16 = {};
    thresholds planner = {};
};

/// Every row, runnable or not, with the most preferred first.
std::span<const config_row> config_rows() noexcept;

}  // namespace pentad::detail
