#include "frame/weights/packed_weights.hpp"

#include "os/memory.hpp"

namespace pentad::detail {

packed_weights::packed_weights(const weight_source& source, const weight_set& for_set, const crew& workers)
    : kernels(for_set), layout(source.layout), outputs(source.outputs), inputs(source.inputs) {
    const index_t count = ceil_div(outputs, lanes());
    const int header_bytes = source.header_bytes * kernels.exact->lanes;
    panels_ = {
        .code_stride = blocks() * weight_block * weight_layouts[static_cast<int>(layout)].bits / 8 * lanes(),
        .header_stride = ceil_div(blocks(), index_t{1} << source.header_shift) * header_bytes,
        .header_bytes = header_bytes,
        .header_shift = source.header_shift,
        .has_float_zero_points = source.has_float_zero_points};
    bytes_ = count * (panels_.code_stride + panels_.header_stride);
    if (bytes_ == 0) return;
    storage_.reset(static_cast<std::byte*>(operator new(bytes_, alignment)));
    os::prefer_huge_pages(storage_.get(), bytes_);
    panels_.codes = storage_.get();
    panels_.headers = panels_.codes + count * panels_.code_stride;

    // A short panel repeats its last output, which raises no flag that the product does not.
    workers.for_each(count, [&](index_t panel) {
        for (index_t lane = 0; lane < lanes(); ++lane)
            source.read_row(std::min(panel * lanes() + lane, outputs - 1),
                            {panels_.from(panel), lanes(), lane});
    });
}

}  // namespace pentad::detail
