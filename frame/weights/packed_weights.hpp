// A matrix of weights, packed for one set of kernels.
#pragma once

#include <memory>
#include <new>

#include "frame/vectors/crew.hpp"
#include "frame/weights/sources.hpp"

namespace pentad::detail {

/// One token of so many inputs fills the static reserve.
inline constexpr index_t most_weight_inputs = index_t{1} << 18U;

class packed_weights {
public:
    /// Throws std::bad_alloc.
    packed_weights(const weight_source& source, const weight_set& for_set, const crew& workers);

    const weight_set& kernels;
    const layout_id layout;
    const index_t outputs, inputs;

    index_t lanes() const { return kernels.exact->lanes; }
    index_t blocks() const { return ceil_div(inputs, weight_block); }
    index_t bytes() const { return bytes_; }
    /// From the panel that has this output.
    coded_panels panels_from(index_t output) const { return panels_.from(output / lanes()); }

private:
    static constexpr std::align_val_t alignment{64};
    struct release {
        void operator()(std::byte* memory) const { operator delete(memory, alignment); }
    };

    coded_panels panels_;
    index_t bytes_ = 0;
    std::unique_ptr<std::byte, release> storage_;
};

}  // namespace pentad::detail
