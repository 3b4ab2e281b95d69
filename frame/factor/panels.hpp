// The loop that every large factorisation shares: factorise a panel of columns, and update those to its
// right.
//
// A panel is hard to share among threads, and an update is easy. So the thread that updates the next panel's
// columns goes straight on to factorise them, while the others finish the update. The panels follow from the
// shape alone, and an update gives the same bits however it is cut. The price is that each block of an update
// packs the panel again.
#pragma once

#include "frame/vectors/crew.hpp"

namespace pentad::detail {

struct panel {
    index_t number;
    range cols;
};

/// How a matrix is cut into panels.
struct panel_cuts {
    /// So many panels may be in use at once, when they overlap.
    static constexpr index_t in_flight = 3;

    index_t pivots;             // the columns that are factorised
    index_t cols;               // those that are updated too
    index_t narrowest, widest;  // the first is also the unit
    index_t share;              // a panel is about this fraction of the columns that are left

    panel first() const { return after({-1, {}}); }
    /// Empty after the last. Panels narrow toward the end, where there is less of an update to hide them
    /// behind.
    panel after(const panel& done) const;
    /// Whether the updates are wide enough to keep the threads busy beside a panel. If not, they should share
    /// each product instead.
    bool suit_overlap(int threads) const;
};

/// A factorisation's two steps. `alone` says that other threads are at other steps.
struct panel_steps {
    /// Returns false if the factorisation cannot go on.
    virtual bool factorise(const panel& next, bool alone, int member) = 0;
    virtual void update(const panel& by, range cols, bool alone, int member) = 0;

protected:
    ~panel_steps() = default;
};

/// Those of LU and Cholesky.
inline panel_cuts cuts_for_elimination(const thresholds& t, index_t pivots, index_t cols) {
    return {pivots, cols, t.narrowest_panel, std::max(t.widest_panel, t.narrowest_panel), t.panel_share};
}

void run_panels(const panel_cuts& cuts, panel_steps& steps, int threads, executor* on) noexcept;

}  // namespace pentad::detail
