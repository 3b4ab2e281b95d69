// Kernels for instructions that multiply a group of narrow elements along k. grouped_format.hpp says what an
// instruction set provides.
#pragma once

#include "kernels/generic/grouped_pack.hpp"
#include "kernels/generic/microkernel.hpp"
#include "kernels/generic/requantise.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct grouped {
    using format = grouped_format<Dot>;
    using T = typename format::T;
    using base = typename format::base;
    using words = typename format::words;
    using word = typename format::word;
    static constexpr int mr = format::mr;
    static constexpr int nr = format::nr;

    static void run(const tile_args<sum_t<T>>& t, const auxinfo_t& next) {
        on_whole_tile<mr, nr>(t, [&](sum_t<T>* c, index_t ldc) PENTAD_INLINE_LAMBDA {
            const index_t steps = format::words_for(t.k);
            const auto* a = reinterpret_cast<const word*>(t.a);
            const auto* b = reinterpret_cast<const word*>(t.b);
            const auto sums = multiply_panels<words, sum_t<T>, Dot::vectors, nr, format::depth>(
                a, b, steps / format::depth, next);
            if constexpr (format::integer) {
                fold_integers(sums, t, a + steps * mr, b + steps * nr, reinterpret_cast<word*>(c), ldc);
            } else {
                tile<widest<base, float>, Dot::vectors, nr> floats;
                PENTAD_UNROLL
                for (int j = 0; j < nr; ++j) {
                    PENTAD_UNROLL
                    for (int i = 0; i < Dot::vectors; ++i) floats.col[j].v[i] = sums.col[j].v[i];
                }
                floats.fold_into(c, ldc, mr - format::lanes, t.alpha, t.beta);
            }
        });
    }

private:
    /// sum of (a - za)(b - zb) = sum of a b - zb * sum of a - za * (sum of b - k zb)
    PENTAD_INLINE static void fold_integers(const tile<words, Dot::vectors, nr>& sums,
                                            const tile_args<sum_t<T>>& t, const word* a_sums,
                                            const word* b_sums, word* c, index_t ldc) {
        const word a_zero = t.a_zero + (std::is_unsigned_v<typename Dot::a_packed> ? 128 : 0);
        const word b_zero = t.b_zero;
        const bool adds = t.beta != 0;
        auto by_row = column<words, Dot::vectors>::load(a_sums) * words::broadcast(b_zero);
        if constexpr (format::winograd) by_row = by_row + column<words, Dot::vectors>::load(a_sums + mr);
        PENTAD_UNROLL
        for (int j = 0; j < nr; ++j, c += ldc) {
            const word by_column = a_zero * (b_sums[j] - static_cast<word>(t.k) * b_zero) +
                                   (format::winograd ? b_sums[nr + j] : 0);
            auto x = adds ? column<words, Dot::vectors>::load(c) : column<words, Dot::vectors>::zero();
            PENTAD_UNROLL
            for (int i = 0; i < Dot::vectors; ++i) x.v[i] += sums.col[j].v[i] - by_row.v[i] - by_column;
            x.store(c);
        }
    }
};

template <class Dot>
constexpr auto make_grouped_method(const char* name) {
    using G = grouped_format<Dot>;
    using T = typename G::T;
    constexpr panel_format format{4 / G::group, G::group * G::depth, G::trailer_bytes};
    method facts{.name = name,
                 .needs = Dot::needs,
                 .mr = G::mr,
                 .nr = G::nr,
                 .lanes = G::lanes,
                 .a = {format, &grouped_packer<Dot>::template pack<typename Dot::a_packed, G::mr>},
                 .b = {format, &grouped_packer<Dot>::template pack<typename Dot::b_packed, G::nr>},
                 .order = G::integer ? sum_order::exact : sum_order::own,
                 .macs_per_cycle = multiply_add_units * G::lanes * G::group};
    if constexpr (G::integer) facts.sums = &integer_sum_kernels<typename G::base>;
    return make_method<T, T, sum_t<T>>(facts, {.run = &grouped<Dot>::run});
}

}  // namespace
}  // namespace pentad::kernels
