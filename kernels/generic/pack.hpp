// Packs an operand into micropanels.
#pragma once

#include "kernels/generic/copy.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T, int Width>
void pack(const pack_args& args) {
    using sum = sum_t<T>;
    constexpr index_t line = line_bytes / sizeof(sum);
    const strided<const T> from = args.source.as<const T>();
    const index_t k = args.k;
    const index_t whole = args.extent / Width;
    const index_t panel_size = (k * Width + line - 1) / line * line;
    auto* const panels = reinterpret_cast<sum*>(args.panels);

    if (from.rs == 1) {
        // A few columns at a time across all the panels, so that the source is read along its lines.
        constexpr index_t run = 8;
        for (index_t p = 0; p < k; p += run) {
            const index_t columns = smaller(run, k - p);
            for (index_t panel = 0; panel < whole; ++panel) {
                const T* in = from.at(panel * Width, p);
                sum* out = panels + panel * panel_size + p * Width;
                for (index_t q = 0; q < columns; ++q, in += from.cs, out += Width) {
                    PENTAD_UNROLL
                    for (index_t i = 0; i < Width; i += line) prefetch(in + run * from.cs + i);
                    copy_columns<Isa>(out, Width, in, 0, Width, 1);
                }
            }
        }
    } else if (from.cs == 1 && k >= transposer<Isa, T>::side) {
        for (index_t panel = 0; panel < whole; ++panel) {
            transposer<Isa, T>::run(panels + panel * panel_size, Width, from.at(panel * Width, 0), from.rs,
                                    Width, k);
        }
    } else {
        for (index_t panel = 0; panel < whole; ++panel) {
            copy_elements<Isa, T>(panels + panel * panel_size, Width, from.from(panel * Width, 0).untyped(),
                                  Width, k);
        }
    }

    if (const index_t live = args.extent - whole * Width; live > 0) {
        sum* out = panels + whole * panel_size;
        copy<Isa>(out, Width, from.from(whole * Width, 0), live, k);
        for (index_t p = 0; p < k; ++p, out += Width) {
            for (index_t i = live; i < Width; ++i) out[i] = out[live - 1];
        }
    }
}

/// The same layout, without converting the elements. It runs once for a model's weights, so it is kept
/// simple.
template <class T, int Width>
void pack_as_is(const pack_args& args) {
    constexpr index_t line = line_bytes / sizeof(T);
    const strided<const T> from = args.source.as<const T>();
    auto* panel = reinterpret_cast<T*>(args.panels);
    for (index_t first = 0; first < args.extent;
         first += Width, panel += (args.k * Width + line - 1) / line * line) {
        for (index_t p = 0; p < args.k; ++p) {
            for (index_t i = 0; i < Width; ++i)
                panel[p * Width + i] = *from.at(smaller(first + i, args.extent - 1), p);
        }
    }
}

}  // namespace
}  // namespace pentad::kernels
