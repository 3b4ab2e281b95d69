// An operand that is packed whole, ahead of its products: k block after k block, each a row of micropanels.
#pragma once

#include "frame/loops/packing.hpp"

namespace pentad::detail {

/// The micropanel that starts at `row`, in the k block `depth`.
inline const std::byte* panel_of(const prepacked& x, index_t row, range depth) {
    const index_t earlier_blocks =
        depth.first / x.kc * ceil_div(x.extent, x.width) * panel_bytes(x.format, x.width, x.kc);
    return x.panels + earlier_blocks + row / x.width * panel_bytes(x.format, x.width, depth.size());
}

/// Packs all of one operand.
class prepacker {
public:
    /// For the product that `panels` belongs to, whose plan cuts k at multiples of `kc`.
    prepacker(const packer& panels, index_t kc) : panels_(panels), kc_(kc) {}

    /// For any later product with this method. `x` is extent x k and not empty. Which side it will
    /// stand on is not known, so it is packed as A if its type allows, and the plan turns the product.
    prepacker(const operand& x, const tuned_method& tuned, const config& tuning) noexcept;

    std::size_t bytes() const noexcept;

    /// Fills `storage`, which is aligned to 64 bytes, and `layout`. Returns the extent x k operand that
    /// stands in for the source while both live. Conjugation is not applied: it stays a flag.
    operand pack_into(std::byte* storage, prepacked& layout) const noexcept;

private:
    index_t panel_storage() const noexcept;

    packer panels_;
    index_t kc_;
    const method* widened_by_ = nullptr;
    bool only_copies_ = false;
};

}  // namespace pentad::detail
