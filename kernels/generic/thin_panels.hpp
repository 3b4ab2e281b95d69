// A prepacked A against no more columns than one tile has.
//
// All the time goes into reading A. So the registers that the missing columns leave are spent on more
// micropanels, each from its own part of A, which makes a few long streams.
#pragma once

#include "kernels/generic/tile.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct thin_panels {
    using sum = sum_t<T>;

    static index_t run(const product<sum>& p, const void* a, index_t panel_bytes, const sum* b, sum* c,
                       index_t panels, index_t n) noexcept {
        return [&]<int... N>(std::integer_sequence<int, N...>) {
            static constexpr decltype(&sweep<1>) by_cols[] = {&sweep<N + 1>...};
            return n > most_cols ? 0
                                 : by_cols[n - 1](p, static_cast<const T*>(a),
                                                  panel_bytes / index_t{sizeof(T)}, b, c, panels);
        }(std::make_integer_sequence<int, most_cols>{});
    }

private:
    using V = widest<Isa, T>;
    static constexpr int mr = tile_rows<Isa, T>;
    static constexpr int most_cols = 4 / parts<T>;

    /// With twice the streams, the last few panels are left to the usual number.
    template <int NR>
    static index_t sweep(const product<sum>& p, const T* a, index_t panel_size, const sum* b, sum* c,
                         index_t panels) {
        index_t done = 0;
        if constexpr (has_ample_registers<Isa>)
            done = side_by_side<NR, 2 * most_cols / NR, 1024>(p, a, panel_size, b, c, panels);
        // Widening takes registers of its own.
        constexpr int streams = sizeof(T) < sizeof(sum) && NR > 1 ? 1 : most_cols / NR;
        return done + side_by_side<NR, streams, 2048 / streams>(p, a + done * panel_size, panel_size, b,
                                                                c + done * mr, panels - done);
    }

    template <int NR, int Streams, int BytesAhead>
    static index_t side_by_side(const product<sum>& p, const T* a, index_t panel_size, const sum* b, sum* c,
                                index_t panels) {
        const index_t each = panels / Streams;
        const index_t rs_b = p.b.rs;
        const index_t cs_b = p.b.cs * parts<T>;
        for (index_t panel = 0; panel < each; ++panel) {
            tile<V, tile_vectors, NR * parts<T>> sums[Streams] = {};
            const T* column_of_a = a + panel * panel_size;
            const sum* row_of_b = b;
            for (index_t left = p.k; left > 0; --left, column_of_a += mr, row_of_b += rs_b) {
                PENTAD_UNROLL
                for (int s = 0; s < Streams; ++s) {
                    const T* const from = column_of_a + s * each * panel_size;
                    PENTAD_UNROLL
                    for (int line = 0; line < mr * int{sizeof(T)}; line += line_bytes)
                        prefetch(reinterpret_cast<const std::byte*>(from) + BytesAhead + line);
                    sums[s].template add_outer_product<parts<T>>(column<V, tile_vectors>::load(reals(from)),
                                                                 reals(row_of_b), cs_b);
                }
            }
            PENTAD_UNROLL
            for (int s = 0; s < Streams; ++s) {
                sums[s]
                    .template elements<T>(p.conj_a, p.conj_b)
                    .fold_into(reals(c + (s * each + panel) * mr), p.c.cs * parts<T>,
                               (tile_vectors - 1) * V::lanes, p.alpha, p.beta);
            }
        }
        return each * Streams;
    }
};

}  // namespace
}  // namespace pentad::kernels
