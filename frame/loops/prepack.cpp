#include "frame/loops/prepack.hpp"

#include <cstring>

#include "frame/plan/summation.hpp"

namespace pentad::detail {
namespace {

packer packer_for(const operand& x, const method& by, const config& tuning) {
    const factor which = x.type == by.a.type ? factor::a : factor::b;
    packer panels(by, which, x, *tuning.sums[by.sum.id]);
    if (which == factor::a && by.a.pack_as_is != nullptr) panels.keep_elements_as_given(by);
    return panels;
}

void widen_panels(const prepacked& x, std::byte* to, range rows, range depth) {
    const method_input& a = x.widened_by->a;
    for (const range panel : blocks(rows, x.width)) {
        a.widen(to, panel_of(x, panel.first, depth), depth.size());
        to += panel_bytes(a.format, x.width, depth.size());
    }
}

index_t plain_bytes(const operand& x) { return x.rows * x.cols * x.type.bytes; }

operand plain_copy(const operand& x, std::byte* storage) {
    operand copy = x;
    copy.data = storage, copy.rs = 1, copy.cs = x.rows;
    for (index_t p = 0; p < x.cols; ++p) {
        for (index_t i = 0; i < x.rows; ++i, storage += x.type.bytes)
            std::memcpy(storage, x.at(i, p), x.type.bytes);
    }
    return copy;
}

}  // namespace

prepacker::prepacker(const operand& x, const tuned_method& tuned, const config& tuning) noexcept
    : panels_(packer_for(x, *tuned.by, tuning)),
      kc_(k_block(x.cols, tuned.blocks.kc, *tuned.by, tuning.portable_bits)),
      widened_by_(tuned.by->a.widen != nullptr ? tuned.by : nullptr) {
    // Panels that would be mostly padding are not worth their memory, or the time to read it. Some formats
    // double each element and add a little, and a small operand wastes little in any case.
    constexpr index_t negligible_bytes = 64 * 1024;
    only_copies_ = panel_storage() > plain_bytes(x) / 4 * 9 + negligible_bytes;
}

index_t prepacker::panel_storage() const noexcept {
    const operand& x = panels_.source();
    return x.cols / kc_ * panels_.bytes(x.rows, kc_) +
           (x.cols % kc_ == 0 ? 0 : panels_.bytes(x.rows, x.cols % kc_));
}

std::size_t prepacker::bytes() const noexcept {
    return static_cast<std::size_t>(only_copies_ ? plain_bytes(panels_.source()) : panel_storage());
}

operand prepacker::pack_into(std::byte* storage, prepacked& layout) const noexcept {
    operand x = panels_.source();
    x.was_prepacked = true;
    if (only_copies_) return plain_copy(x, storage);

    layout = {storage, x.rows, x.cols, kc_, panels_.width(), panels_.format()};
    if (widened_by_ != nullptr) layout.decode = widen_panels, layout.widened_by = widened_by_;
    constexpr index_t panels_at_once = 8;
    for (const range depth : blocks({0, x.cols}, kc_)) {
        for (const range rows : blocks({0, x.rows}, layout.width * panels_at_once))
            panels_.pack(storage + (panel_of(layout, rows.first, depth) - storage), rows, depth);
    }
    // How the source was laid out must not steer a plan.
    x.data = nullptr, x.rs = 1, x.cs = x.rows;
    x.packed = &layout;
    return x;
}

}  // namespace pentad::detail
