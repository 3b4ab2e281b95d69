#include "frame/api/overlap.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>

namespace pentad::detail {
namespace {

// An address plus the size of an operand, or minus one, may not fit in 64 bits.
__extension__ using wide = __int128;

/// `count` runs of `width` bytes, whose starts are `pitch` apart.
struct runs {
    wide start;
    index_t width, pitch, count;
};

struct axis {
    index_t extent, step;
};

axis axis_of(index_t extent, index_t stride, index_t element_bytes) {
    if (extent == 1 || stride == 0) return {1, 0};
    return {extent, std::abs(stride) * element_bytes};
}

std::optional<runs> as_runs(const operand& x) {
    axis inner = axis_of(x.rows, x.rs, x.type.bytes);
    axis outer = axis_of(x.cols, x.cs, x.type.bytes);
    if (outer.step == x.type.bytes || (outer.extent == 1 && inner.step != x.type.bytes)) {
        std::swap(inner, outer);
    }
    if (inner.extent > 1 && inner.step != x.type.bytes) return std::nullopt;
    return runs{wide{address_of(x.data)} + reach_of(x).low, inner.extent * x.type.bytes, outer.step,
                outer.extent};
}

bool touches(const runs& x, wide start, index_t width) {
    const wide past_first_run = start - (x.start + x.width);
    if (past_first_run < 0) return x.start < start + width;
    if (x.count == 1) return false;
    const wide next = past_first_run / x.pitch + 1;
    return next < x.count && x.start + next * x.pitch < start + width;
}

bool intersect(const runs& x, const runs& y) {
    if (x.pitch == y.pitch) {
        // Only the difference of two run numbers matters, so all of y's runs fold into its last.
        const runs differences = {x.start, x.width, x.pitch, x.count + y.count - 1};
        return touches(differences, y.start + wide{y.count - 1} * y.pitch, y.width);
    }
    const runs& few = x.count < y.count ? x : y;
    const runs& many = x.count < y.count ? y : x;
    for (index_t i = 0; i < few.count; ++i) {
        if (touches(many, few.start + wide{i} * few.pitch, few.width)) return true;
    }
    return false;
}

bool rectangles_overlap(const operand& x, const operand& y) {
    if (x.empty() || y.empty() || lie_apart(x.data, reach_of(x), y.data, reach_of(y))) return false;
    const std::optional<runs> of_x = as_runs(x);
    const std::optional<runs> of_y = as_runs(y);
    return of_x && of_y ? intersect(*of_x, *of_y) : x.data == y.data;
}

bool triangle_overlaps(operand square, const operand& other) {
    if (square.rs != 1 && square.rs != -1) square = transposed(square);
    const index_t skipped = square.unit_diagonal ? 1 : 0;
    operand column = square;
    column.cols = 1;
    for (index_t j = 0; j < square.cols; ++j) {
        const index_t first = square.stored == part::lower ? j + skipped : 0;
        column.rows = (square.stored == part::lower ? square.rows - j : j + 1) - skipped;
        if (column.rows == 0) continue;
        column.data = square.at(first, j);
        if (rectangles_overlap(column, other)) return true;
    }
    return false;
}

}  // namespace

bool overlaps_itself(const operand& x) noexcept {
    if (x.empty()) return false;
    if ((x.rows > 1 && x.rs == 0) || (x.cols > 1 && x.cs == 0)) return true;
    if (x.rows == 1 || x.cols == 1) return false;
    const index_t down = std::abs(x.rs);
    const index_t across = std::abs(x.cs);
    if (across > (x.rows - 1) * down || down > (x.cols - 1) * across) return false;
    // The shortest move down that a move across undoes.
    const index_t common = std::gcd(down, across);
    return across / common < x.rows && down / common < x.cols;
}

bool provably_overlap(const operand& x, const operand& y) noexcept {
    if (x.empty() || y.empty() || lie_apart(x.data, reach_of(x), y.data, reach_of(y))) return false;
    if (x.stored == part::whole && y.stored == part::whole) return rectangles_overlap(x, y);
    // Most triangles are far enough from the other operand for the whole square to be clear of it.
    if (as_runs(x) && as_runs(y) && !rectangles_overlap(x, y)) return false;
    return x.stored != part::whole ? triangle_overlaps(x, y) : triangle_overlaps(y, x);
}

}  // namespace pentad::detail
