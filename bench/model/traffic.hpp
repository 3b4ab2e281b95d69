// The caches and links of the scaling model: which bytes leave an L3 or a node, and when they arrive.
#pragma once

#include <algorithm>
#include <array>
#include <list>
#include <map>
#include <vector>

#include "bench/model/server.hpp"

namespace pentad::bench {

/// Serves its requests one after another.
struct queue {
    double free_at = 0;

    double serve(double now, double cycles) { return free_at = std::max(free_at, now) + cycles; }
};

enum class holder : std::uint8_t { a, b, c, workspace };

/// A block of a matrix, which is cached whole or not at all. Tasks that share a block name the same corner.
struct cached_block {
    holder of;
    std::array<index_t, 3> corner;
    double bytes = 0;

    auto key() const { return std::pair{of, corner}; }
};

struct byte_counts {
    double operands = 0, c = 0, workspace = 0;  // into or out of any L3
    std::vector<double> by_l3, by_node;         // the latter between nodes
};

/// Each L3 forgets the block that it used longest ago. Operands are spread evenly over the nodes, and a
/// workspace lies on the node that first wrote it.
class traffic {
public:
    explicit traffic(const server& machine);

    struct transfer {
        double bytes = 0, done_at = 0;
    };
    /// What must come from beyond the core's L3, and when the shared links will have brought it.
    transfer touch(const core& by, const cached_block& x, bool writes, double now);

    /// The same for some of the bytes of a workspace's block, which are read once and not kept.
    transfer read_part(const core& by, const cached_block& x, double bytes, double now);

    /// Keeps what the caches hold, for a repeated call.
    void restart();

    byte_counts counted;

private:
    using key = decltype(cached_block{}.key());
    struct cache {
        std::list<cached_block> by_age;
        std::map<key, std::list<cached_block>::iterator> index;
        double bytes = 0;

        bool take_out(const key& wanted);
        void put(const cached_block& x, double capacity);
    };

    /// Whether the block lies on another node, or for an operand how much of it does.
    double remote_share(const core& from, const cached_block& x) const;
    double carry(const core& by, const cached_block& x, double bytes, double now);

    const server& machine_;
    std::vector<cache> caches_;
    std::map<key, int> nodes_of_workspace_;
    std::vector<double> l3_rates_;
    std::vector<queue> l3_links_;
    queue memory_, node_links_;
};

}  // namespace pentad::bench
