// The layout of an operand that is packed whole: k block after k block, each a row of micropanels.
#pragma once

#include "frame/loops/packing.hpp"

namespace pentad::detail {

/// The micropanel that starts at `row`, in the k block `depth`.
template <class T>
const std::byte* panel_of(const prepacked<T>& x, index_t row, range depth) {
    const index_t earlier_blocks =
        depth.first / x.kc * ceil_div(x.extent, x.width) * panel_bytes(x.format, x.width, x.kc);
    return x.panels + earlier_blocks + row / x.width * panel_bytes(x.format, x.width, depth.size());
}

/// Describes an extent x k operand packed for one side of the config's kernel, with no storage yet.
template <class T>
prepacked<T> prepacked_layout(index_t extent, index_t k, factor which, const config& tuning) noexcept;

template <class T>
std::size_t storage_bytes(const prepacked<T>& x) {
    const index_t per_row_panel = x.k / x.kc * panel_bytes(x.format, x.width, x.kc) +
                                  (x.k % x.kc == 0 ? 0 : panel_bytes(x.format, x.width, x.k % x.kc));
    return static_cast<std::size_t>(ceil_div(x.extent, x.width) * per_row_panel);
}

template <class T>
void fill_prepacked(prepacked<T>& x, std::byte* storage, const operand<T>& source, factor which,
                    const config& tuning) noexcept;

}  // namespace pentad::detail
