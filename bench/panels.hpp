// Packs one micropanel for any method in the catalog, or for a kernel from outside.
#pragma once

#include <algorithm>

#include "bench/pages.hpp"
#include "kernels/method.hpp"

namespace pentad::bench {

inline constexpr std::size_t cache_line = 64;

template <class T>
inline constexpr bool is_low_precision = !std::is_same_v<T, detail::sum_t<T>>;

/// A copy of a method that multiplies two matrices of T, with that type restored.
template <class T>
struct method_of : detail::typed_method<detail::sum_t<T>> {
    using typed = detail::typed_method<detail::sum_t<T>>;
    explicit method_of(const detail::method& any) : typed(static_cast<const typed&>(any)) {}
};

/// One side of a kernel: its panels of A, or of B.
template <class T>
struct panel_layout {
    index_t width = 0;
    detail::panel_format format = {sizeof(T)};
    detail::panel_packer packer = nullptr;  // only where the layout is the kernel's own

    static panel_layout of_a(const method_of<T>& kernel) {
        if (is_low_precision<T>) return {kernel.mr, kernel.a.format, kernel.a.pack};
        return {kernel.mr};
    }
    static panel_layout of_b(const method_of<T>& kernel) {
        if (is_low_precision<T>) return {kernel.nr, kernel.b.format, kernel.b.pack};
        return {kernel.nr};
    }

    std::size_t bytes(index_t k) const {
        const std::size_t per_row = round_up(k, format.group) * format.element_bytes + format.trailer_bytes;
        return round_up(per_row * width, cache_line);
    }

    void pack(const detail::pack_args& args) const {
        if (packer != nullptr) return packer(args);
        T* to = reinterpret_cast<T*>(args.panels);
        for (index_t p = 0; p < args.k; ++p)
            for (index_t i = 0; i < width; ++i)
                *to++ = *args.source.as<const T>().at(std::min(i, args.extent - 1), p);
    }
};

/// The arguments for adding the product of two panels to a tile.
template <class Sum>
tile_args<Sum> tile_of(index_t m, index_t n, index_t k, const std::byte* a, const std::byte* b, Sum* c,
                       index_t ldc) {
    tile_args<Sum> tile{};
    tile.m = m;
    tile.n = n;
    tile.k = k;
    tile.a = reinterpret_cast<const Sum*>(a);
    tile.b = reinterpret_cast<const Sum*>(b);
    tile.c = c;
    tile.ldc = ldc;
    tile.alpha = tile.beta = 1;
    return tile;
}

}  // namespace pentad::bench
