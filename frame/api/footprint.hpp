// The memory that an operand covers, whatever its element type.
#pragma once

#include <pentad/view.hpp>

#include "frame/plan/problem.hpp"

namespace pentad::detail {

/// Byte offsets from a matrix's first element: of its lowest byte, and past its highest.
struct reach {
    index_t low = 0, high = 0;
};

struct footprint {
    const char* name;
    std::uintptr_t address;
    index_t rows, cols, rs, cs;
    index_t element_bytes;
    part used = part::whole;
    bool skips_diagonal = false;

    template <class T>
    footprint(const char* called, const matrix_view<T>& x) noexcept
        : name(called),
          address(reinterpret_cast<std::uintptr_t>(x.data)),
          rows(x.rows),
          cols(x.cols),
          rs(x.row_stride),
          cs(x.col_stride),
          element_bytes(sizeof(T)) {}

    bool empty() const noexcept { return rows == 0 || cols == 0; }

    /// For a footprint that is not empty, and whose size is known not to overflow.
    reach bounds() const noexcept {
        const index_t down = (rows - 1) * rs * element_bytes;
        const index_t across = (cols - 1) * cs * element_bytes;
        return {(down < 0 ? down : 0) + (across < 0 ? across : 0),
                (down > 0 ? down : 0) + (across > 0 ? across : 0) + element_bytes};
    }
};

/// Whether no byte can belong to both. If this is false, they may still interleave.
inline bool lie_apart(std::uintptr_t x, reach of_x, std::uintptr_t y, reach of_y) noexcept {
    const auto at = [](std::uintptr_t first, index_t offset) {
        return first + static_cast<std::uintptr_t>(offset);
    };
    return at(x, of_x.high) <= at(y, of_y.low) || at(y, of_y.high) <= at(x, of_x.low);
}

/// Exact: whether two elements have one address.
bool overlaps_itself(const footprint& x) noexcept;

/// True only if a byte belongs to both. Exact when each has a unit stride or is a vector. At most one is a
/// triangle.
bool provably_overlap(const footprint& x, const footprint& y) noexcept;

}  // namespace pentad::detail
