// A machine as the scaling model sees it: cores in caches and nodes, and what it costs to move bytes between
// them.
#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace pentad::bench {

/// Assumptions, in cycles and in bytes for each cycle. They are about those of a two-socket EPYC 9654 at 3
/// GHz, except that a small machine's memory is never slower than two of its cores.
struct hardware_costs {
    double core_bytes = 6;  // what one core alone fetches from beyond its L3
    double l3_link_bytes_for_each_core = 2, least_l3_link_bytes = 16;
    double memory_bytes_for_each_core = 1.25, least_memory_bytes = 12;
    double node_link_bytes_for_each_core = 0.5, least_node_link_bytes = 8;
    double line_in_l3 = 100, line_across_l3s = 300;  // for one core to see another's write
    double update_of_shared_word = 100;              // each, when they queue up
    double wake_call = 37'000;                       // to the waker; the sleeper takes `wake_cycles`
};

struct core {
    int l3, node;
    double speed = 1;
};

struct server {
    std::vector<core> cores;
    int l3s = 1, nodes = 1;
    detail::cache_sizes caches = {};
    hardware_costs costs = {};
};

/// From hwloc's synthetic notation or the path of its XML, confined to the first `cores` unless that is zero.
/// An empty description means this machine. Throws input_error.
server server_from(const std::string& description, int cores = 0);

/// The three kinds of machine that docs/performance.md tabulates, with exactly so many cores.
enum class server_kind : std::uint8_t { one_l3, l3_for_each_8, two_sockets };
server server_of(server_kind kind, int cores);

}  // namespace pentad::bench
