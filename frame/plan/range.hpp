// Ranges of indices, and their division into blocks.
#pragma once

#include <algorithm>

#include <pentad/types.hpp>

namespace pentad::detail {

constexpr index_t ceil_div(index_t a, index_t b) { return (a + b - 1) / b; }
constexpr index_t round_up(index_t a, index_t multiple) { return ceil_div(a, multiple) * multiple; }

/// The block size, a multiple of `unit`, that cuts `extent` into as few blocks as `limit` does, but evenly.
constexpr index_t even_block(index_t extent, index_t limit, index_t unit) {
    if (extent <= limit) return round_up(extent, unit);
    return round_up(ceil_div(extent, ceil_div(extent, limit)), unit);
}

/// 0, count - 1, 1, count - 2 and so on.
constexpr index_t from_both_ends(index_t turn, index_t count) {
    return turn % 2 == 0 ? turn / 2 : count - 1 - turn / 2;
}

struct range {
    index_t first = 0, last = 0;  // last is excluded

    constexpr index_t size() const { return last - first; }
    constexpr bool empty() const { return last <= first; }
    constexpr range operator&(range other) const {
        return {std::max(first, other.first), std::min(last, other.last)};
    }
    /// The block with the given number, which may be cut short or empty.
    constexpr range block(index_t number, index_t step) const {
        return *this & range{first + number * step, first + (number + 1) * step};
    }
};

/// for (const range block : blocks(whole, step))
class blocks {
public:
    constexpr blocks(range whole, index_t step) : rest_(whole), step_(step) {}

    constexpr blocks begin() const { return *this; }
    constexpr std::nullptr_t end() const { return nullptr; }
    constexpr bool operator!=(std::nullptr_t) const { return !rest_.empty(); }
    constexpr range operator*() const { return rest_.block(0, step_); }
    constexpr void operator++() { rest_.first += step_; }

private:
    range rest_;
    index_t step_;
};

/// The same blocks, from the last to the first if `backwards`.
class blocks_in_order {
public:
    constexpr blocks_in_order(range whole, index_t step, bool backwards)
        : whole_(whole),
          stride_(backwards ? -step : step),
          now_{whole.first + (backwards ? (whole.size() - 1) / step * step : 0), 0} {
        now_.last = now_.first + step;
    }

    constexpr blocks_in_order begin() const { return *this; }
    constexpr std::nullptr_t end() const { return nullptr; }
    constexpr bool operator!=(std::nullptr_t) const { return !(now_ & whole_).empty(); }
    constexpr range operator*() const { return now_ & whole_; }
    constexpr void operator++() { now_.first += stride_, now_.last += stride_; }

private:
    range whole_;
    index_t stride_;
    range now_;
};

}  // namespace pentad::detail
