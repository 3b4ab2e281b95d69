#include "bench/model/traffic.hpp"

namespace pentad::bench {

bool traffic::cache::take_out(const key& wanted) {
    const auto found = index.find(wanted);
    if (found == index.end()) return false;
    bytes -= found->second->bytes;
    by_age.erase(found->second);
    index.erase(found);
    return true;
}

void traffic::cache::put(const cached_block& x, double capacity) {
    index[x.key()] = by_age.insert(by_age.end(), x);
    for (bytes += x.bytes; bytes > capacity && !by_age.empty();) take_out(by_age.front().key());
}

traffic::traffic(const server& machine) : machine_(machine), caches_(machine.l3s), l3_rates_(machine.l3s) {
    for (const core& each : machine.cores) l3_rates_[each.l3] += machine.costs.l3_link_bytes_for_each_core;
    for (double& rate : l3_rates_) rate = std::max(rate, machine.costs.least_l3_link_bytes);
    restart();
}

void traffic::restart() {
    counted = {.by_l3 = std::vector<double>(machine_.l3s), .by_node = std::vector<double>(machine_.nodes)};
    l3_links_.assign(machine_.l3s, {});
    memory_ = node_links_ = {};
}

double traffic::remote_share(const core& from, const cached_block& x) const {
    if (x.of != holder::workspace) return 1 - 1.0 / machine_.nodes;
    return nodes_of_workspace_.at(x.key()) == from.node ? 0 : 1;
}

double traffic::carry(const core& by, const cached_block& x, double bytes, double now) {
    const double remote = bytes * remote_share(by, x);
    (x.of == holder::workspace ? counted.workspace
     : x.of == holder::c       ? counted.c
                               : counted.operands) += bytes;
    counted.by_l3[by.l3] += bytes;
    counted.by_node[by.node] += remote;

    const hardware_costs& costs = machine_.costs;
    const auto cores = static_cast<double>(machine_.cores.size());
    const double memory_rate = std::max(costs.memory_bytes_for_each_core * cores, costs.least_memory_bytes);
    const double link_rate =
        std::max(costs.node_link_bytes_for_each_core * cores, costs.least_node_link_bytes);
    return std::max({l3_links_[by.l3].serve(now, bytes / l3_rates_[by.l3]),
                     memory_.serve(now, bytes / memory_rate),
                     remote > 0 ? node_links_.serve(now, remote / link_rate) : now});
}

traffic::transfer traffic::touch(const core& by, const cached_block& x, bool writes, double now) {
    const bool hits = caches_[by.l3].take_out(x.key());
    if (x.of == holder::workspace) nodes_of_workspace_.emplace(x.key(), by.node);
    for (cache& other : writes ? std::span(caches_) : std::span<cache>()) other.take_out(x.key());
    caches_[by.l3].put(x, static_cast<double>(machine_.caches.l3));
    // What is written must also go back.
    return hits ? transfer{0, now} : transfer{x.bytes, carry(by, x, x.bytes * (writes ? 2 : 1), now)};
}

traffic::transfer traffic::read_part(const core& by, const cached_block& x, double bytes, double now) {
    return caches_[by.l3].index.contains(x.key()) ? transfer{0, now}
                                                  : transfer{bytes, carry(by, x, bytes, now)};
}

}  // namespace pentad::bench
