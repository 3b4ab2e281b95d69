// Assembles a floating-point method, with all its tiles, for one instruction set.
#pragma once

#include "kernels/generic/dot.hpp"
#include "kernels/generic/microkernel.hpp"
#include "kernels/generic/mirror.hpp"
#include "kernels/generic/pack.hpp"
#include "kernels/generic/pointwise.hpp"
#include "kernels/generic/small_triangle.hpp"
#include "kernels/generic/stream.hpp"
#include "kernels/generic/thin_panels.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
inline constexpr typed_sum_kernels<T> floating_sum_kernels{
    {direct<Isa, T>::lanes, tile_rows<Isa, T>, &copy_untyped<Isa, T>, &finish<Isa, T>, &mirror<Isa, T>::run},
    &fold<Isa, T>,
    &triangle<Isa, T, true>::run,
    &triangle<Isa, T, false>::run,
    &small_triangle<Isa, T, true>::run,
    &small_triangle<Isa, T, false>::run,
    &are_finite<Isa, T>};

/// Gives A its type back.
template <class T, direct_tiles<T> Tiles, class Sum = sum_t<T>>
void on_a_of(const product<Sum>& p, const void* a, const Sum* b, Sum* c, index_t m, index_t n) noexcept {
    Tiles(p, static_cast<const T*>(a), b, c, m, n);
}

/// With only the five loops, and no stated speed.
template <class Isa, class T, class Sum = sum_t<T>>
constexpr typed_method<Sum> packed_only(const char* name, decltype(tile_set<Sum>::run) run) {
    return make_method<T, T, Sum>({.name = name,
                                   .needs = Isa::needs,
                                   .mr = tile_rows<Isa, T>,
                                   .nr = tile_cols<Isa, T>,
                                   .lanes = Isa::bytes / sizeof(Sum),
                                   .a = {{sizeof(Sum)}, &pack<Isa, T, tile_rows<Isa, T>>},
                                   .b = {{sizeof(Sum)}, &pack<Isa, T, tile_cols<Isa, T>>},
                                   .order = Isa::fused ? sum_order::fused_chain : sum_order::unfused_chain},
                                  {.run = run, .fold = &fold<Isa, Sum>});
}

template <class Isa, class T, class Sum = sum_t<T>>
constexpr typed_method<Sum> with_unpacked_tiles(const char* name, decltype(tile_set<Sum>::run) run) {
    typed_method<Sum> made = packed_only<Isa, T>(name, run);
    made.macs_per_cycle = multiply_add_units * widest<Isa, T>::lanes;
    made.tallest = direct<Isa, T>::tallest;
    made.a.copy = made.b.copy = &copy_untyped<Isa, T>;
    made.tiles.row_panel = &on_a_of<T, &direct<Isa, T>::row_panel>;
    made.tiles.stream = &stream<Isa, T>::run;
    made.tiles.thin_panels = &thin_panels<Isa, T>::run;
    made.tiles.dot = &on_a_of<T, &dot<Isa, T>::run>;
    return made;
}

template <class Isa, class T>
constexpr typed_method<T> make_full_method(const char* name) {
    typed_method<T> made = with_unpacked_tiles<Isa, T>(name, &microkernel<Isa, T>);
    made.sums = &floating_sum_kernels<Isa, T>;
    if constexpr (prefetches_in_stages<Isa>) made.tiles.run_paced = &paced_microkernel<Isa, T>;
    made.tiles.tiny = &direct<Isa, T>::tiny;
    made.tiles.copying_tile = &direct<Isa, T>::copying_tile;
    return made;
}

/// One tile shape and no unpacked tiles, for a method whose size matters more than its speed.
template <class Isa, class T>
constexpr typed_method<T> make_compact_method(const char* name) {
    return packed_only<Isa, T>(name, &single_shape_microkernel<Isa, T>);
}

template <const typed_method<float>& Sgemm>
void microkernel_of(const tile_args<float>& t, const auxinfo_t& next) {
    Sgemm.tiles.run(t, next);
}

template <const typed_method<float>& Sgemm>
void paced_microkernel_of(const tile_args<float>& t, const auxinfo_t& next, index_t b_share) {
    Sgemm.tiles.run_paced(t, next, b_share);
}

/// T is widened as it is packed or loaded, and then multiplied as `Sgemm` multiplies floats.
template <class Isa, class T, const typed_method<float>& Sgemm, bool Compact = false>
constexpr typed_method<float> make_widening_method(const char* name) {
    if constexpr (Compact) {
        return packed_only<Isa, T>(name, &microkernel_of<Sgemm>);
    } else {
        typed_method<float> made = with_unpacked_tiles<Isa, T>(name, &microkernel_of<Sgemm>);
        if constexpr (prefetches_in_stages<Isa>) made.tiles.run_paced = &paced_microkernel_of<Sgemm>;
        made.a.pack_as_is = &pack_as_is<T, tile_rows<Isa, T>>;
        made.a.format_as_is = {sizeof(T)};
        made.tiles.for_copies = &Sgemm;
        return made;
    }
}

}  // namespace
}  // namespace pentad::kernels
