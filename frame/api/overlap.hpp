// Whether operands share memory.
#pragma once

#include "kernels/operand.hpp"

namespace pentad::detail {

/// Byte offsets from a matrix's first element: of its lowest byte, and past its highest.
struct reach {
    index_t low = 0, high = 0;
};

/// For an operand whose size is known not to overflow.
inline reach reach_of(const operand& x) noexcept {
    if (x.empty()) return {};
    const index_t down = (x.rows - 1) * x.rs * x.type.bytes;
    const index_t across = (x.cols - 1) * x.cs * x.type.bytes;
    return {(down < 0 ? down : 0) + (across < 0 ? across : 0),
            (down > 0 ? down : 0) + (across > 0 ? across : 0) + x.type.bytes};
}

inline std::uintptr_t address_of(const void* data, index_t offset = 0) noexcept {
    return reinterpret_cast<std::uintptr_t>(data) + static_cast<std::uintptr_t>(offset);
}

/// Whether no byte can belong to both. If this is false, they may still interleave.
inline bool lie_apart(const void* x, reach of_x, const void* y, reach of_y) noexcept {
    return address_of(x, of_x.high) <= address_of(y, of_y.low) ||
           address_of(y, of_y.high) <= address_of(x, of_x.low);
}

/// Exact: whether two elements have one address.
bool overlaps_itself(const operand& x) noexcept;

/// True only if a byte belongs to both. Exact when each has a unit stride or is a vector. At most one is a
/// triangle.
bool provably_overlap(const operand& x, const operand& y) noexcept;

}  // namespace pentad::detail
