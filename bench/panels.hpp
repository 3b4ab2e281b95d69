// Packs one micropanel for any kernel in the catalog, or for one from outside.
#pragma once

#include <algorithm>

#include "bench/pages.hpp"
#include "kernels/slots.hpp"

namespace pentad::bench {

inline constexpr std::size_t cache_line = 64;

template <class T>
inline constexpr bool is_low_precision = !std::is_same_v<T, detail::sum_t<T>>;

/// One side of a kernel: its panels of A, or of B.
template <class T>
struct panel_layout {
    index_t width = 0;
    detail::panel_format format = {sizeof(T)};
    void (*packer)(const detail::pack_args<T>&) = nullptr;  // only where the layout is the kernel's own

    static panel_layout of_a(const gemm_kernel<T>& kernel) {
        if (is_low_precision<T>) return {kernel.mr, kernel.slots->a_format, kernel.slots->pack_a};
        return {kernel.mr};
    }
    static panel_layout of_b(const gemm_kernel<T>& kernel) {
        if (is_low_precision<T>) return {kernel.nr, kernel.slots->b_format, kernel.slots->pack_b};
        return {kernel.nr};
    }

    std::size_t bytes(index_t k) const {
        const std::size_t per_row = round_up(k, format.group) * format.element_bytes + format.trailer_bytes;
        return round_up(per_row * width, cache_line);
    }

    void pack(const detail::pack_args<T>& args) const {
        if (packer != nullptr) return packer(args);
        T* to = reinterpret_cast<T*>(args.panels);
        for (index_t p = 0; p < args.k; ++p)
            for (index_t i = 0; i < width; ++i) *to++ = *args.source.at(std::min(i, args.extent - 1), p);
    }
};

/// The arguments for adding the product of two panels to a tile.
template <class T>
tile_args<T> tile_of(index_t m, index_t n, index_t k, const std::byte* a, const std::byte* b,
                     detail::sum_t<T>* c, index_t ldc) {
    tile_args<T> tile{};
    tile.m = m;
    tile.n = n;
    tile.k = k;
    tile.a = reinterpret_cast<const T*>(a);
    tile.b = reinterpret_cast<const T*>(b);
    tile.c = c;
    tile.ldc = ldc;
    tile.alpha = tile.beta = 1;
    return tile;
}

}  // namespace pentad::bench
