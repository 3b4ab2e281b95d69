#include "frame/loops/prepack.hpp"

#include "frame/loops/engine.hpp"
#include "frame/plan/summation.hpp"

namespace pentad::detail {
namespace {

/// Weights that the direct tiles can widen stay narrow, which halves the memory that a product streams.
template <class T>
bool stays_narrow(const gemm_kernel<T>& kernel, factor which) {
    return std::is_same_v<T, bfloat16> && which == factor::a && kernel.slots->row_panel != nullptr;
}

template <class T>
void fill_narrow(T* panel, index_t width, strided<const T> from, index_t rows, index_t k) {
    for (index_t p = 0; p < k; ++p) {
        for (index_t i = 0; i < width; ++i) panel[p * width + i] = *from.at(std::min(i, rows - 1), p);
    }
}

}  // namespace

template <class T>
prepacked<T> prepacked_layout(index_t extent, index_t k, factor which, const config& tuning) noexcept {
    const tuned_kernel<T>& tuned = tuning.get<T>();
    const gemm_kernel<T>& kernel = *tuned.kernel;
    panel_format format{sizeof(T)};
    if (kernel.slots != nullptr && !stays_narrow(kernel, which))
        format = which == factor::a ? kernel.slots->a_format : kernel.slots->b_format;
    return {.kernel = &kernel,
            .extent = extent,
            .k = k,
            .kc = k_block(k, tuned.blocks.kc, format.group, tuning.portable_bits),
            .width = which == factor::a ? kernel.mr : kernel.nr,
            .format = format};
}

template <class T>
void fill_prepacked(prepacked<T>& x, std::byte* storage, const operand<T>& source, factor which,
                    const config& tuning) noexcept {
    x.panels = storage;
    const packer<T> panels(tuning, *x.kernel, which, source);
    const bool narrow = stays_narrow(*x.kernel, which);
    constexpr index_t panels_at_once = 8;
    for (const range depth : blocks({0, x.k}, x.kc)) {
        for (const range rows : blocks({0, x.extent}, x.width * (narrow ? 1 : panels_at_once))) {
            std::byte* const to = storage + (panel_of(x, rows.first, depth) - storage);
            if (narrow) {
                fill_narrow(reinterpret_cast<T*>(to), x.width, source.data.from(rows.first, depth.first),
                            rows.size(), depth.size());
            } else {
                panels.pack(to, rows, depth);
            }
        }
    }
}

template <class T>
std::size_t prepacked_bytes(index_t extent, index_t k, const config& tuning) noexcept {
    return storage_bytes(prepacked_layout<T>(extent, k, factor::a, tuning));
}

// Which side a user's operand will stand on is not known yet. It is packed as A, and the plan turns the
// product.
template <class T>
prepacked<T> prepack(std::byte* storage, strided<const T> source, index_t extent, index_t k, bool is_unsigned,
                     const config& tuning) noexcept {
    prepacked<T> x = prepacked_layout<T>(extent, k, factor::a, tuning);
    fill_prepacked(x, storage, {source, {.is_unsigned = is_unsigned}}, factor::a, tuning);
    return x;
}

#define PENTAD_INSTANTIATE(T)                                                                 \
    template prepacked<T> prepacked_layout(index_t, index_t, factor, const config&) noexcept; \
    template void fill_prepacked(prepacked<T>&, std::byte*, const operand<T>&, factor,        \
                                 const config&) noexcept;                                     \
    template std::size_t prepacked_bytes<T>(index_t, index_t, const config&) noexcept;        \
    template prepacked<T> prepack(std::byte*, strided<const T>, index_t, index_t, bool,       \
                                  const config&) noexcept;
PENTAD_FOR_EACH_ELEMENT(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
