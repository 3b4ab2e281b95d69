// How long one task takes in the scaling model.
//
// The tiles run at the method's stated speed. Packing, folding and reading from L3 take what the planner
// reckons, and the first two stall for whatever comes from further away. The tiles prefetch, so that distance
// costs them time only when a link is full.
#pragma once

#include "bench/model/traffic.hpp"
#include "frame/plan/schedule.hpp"

namespace pentad::bench {

class task_timer {
public:
    task_timer(const detail::problem& p, const detail::plan& how, const detail::config& tuning,
               const server& machine, traffic& caches);

    const detail::product_extents& extents() const { return of_; }
    double macs_of(detail::range rows, detail::range cols, detail::range depth) const;
    double end_of(const detail::task& next, int team, const core& on, double start);

    double packed_bytes = 0;

private:
    void overlapped(const cached_block& x, bool writes);
    void stalled(const cached_block& x, bool writes);
    void pack(const cached_block& x);
    void read_in_place(const cached_block& x);
    void multiply(detail::range rows, detail::range cols, detail::range depth);
    void multiply_alone(const detail::task& next);
    void multiply_in_team(const detail::task& next, int team);
    void fold(const detail::task& next);
    cached_block block_of(holder of, detail::range rows, detail::range cols) const;

    const detail::problem& problem_;
    const detail::plan& how_;
    const detail::thresholds& limits_;
    const server& machine_;
    traffic& caches_;
    detail::product_extents of_;
    /// What the tasks so far have left in each team's two panels of B, and in each buffer of sums.
    std::map<std::pair<int, index_t>, std::vector<std::pair<detail::task, cached_block>>> written_;

    // Of the present task. It books the links from its start, since they serve requests in the order of time.
    const core* on_ = nullptr;
    double start_ = 0, now_ = 0, links_done_at_ = 0;
};

}  // namespace pentad::bench
