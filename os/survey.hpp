// How the whole machine's CPUs share cores and caches, as hwloc sees it.
#pragma once

#include <optional>

#include "os/caches.hpp"

namespace pentad::os {

struct surveyed_cpu {
    int number;
    const void* core;        // equal for the CPUs of one core
    const void* last_cache;  // likewise for an L3, a socket that has none, or one node's part of either
    const void* node;        // and for a NUMA node
    cache_bytes caches;
};

class cpu_visitor {
public:
    /// CPUs that share a core or a cache come one after another.
    virtual void visit(const surveyed_cpu& cpu) noexcept = 0;

protected:
    ~cpu_visitor() = default;
};

/// Shows every CPU of the container to `visitor`, and returns the number of NUMA nodes. `description` is a
/// made-up machine in hwloc's notation, the path of an `.xml` file from lstopo, or null for this one. Empty
/// on failure, when memory is short, and in a build without hwloc.
///
/// It takes milliseconds, may open plugins, and may raise floating-point exceptions.
std::optional<int> survey_machine(const char* description, cpu_visitor& visitor) noexcept;

}  // namespace pentad::os
