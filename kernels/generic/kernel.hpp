// Assembles a floating-point kernel, with all its slots, for one instruction set.
#pragma once

#include "kernels/generic/dot.hpp"
#include "kernels/generic/microkernel.hpp"
#include "kernels/generic/pack.hpp"
#include "kernels/generic/pointwise.hpp"
#include "kernels/generic/stream.hpp"
#include "kernels/generic/triangle.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
inline constexpr kernel_slots<T> basic_slots{
    .pack_a = &pack<Isa, T, tile_rows<Isa, T>>,
    .pack_b = &pack<Isa, T, tile_cols<Isa, T>>,
    .fused = Isa::fused,
    .fold = &fold<Isa, sum_t<T>>,
};

template <class Isa, class T>
inline constexpr kernel_slots<T> all_slots = [] {
    kernel_slots<T> slots = basic_slots<Isa, T>;
    slots.lanes = direct<Isa, T>::lanes;
    slots.copy = &copy<Isa, T>;
    slots.row_panel = &direct<Isa, T>::row_panel;
    slots.stream = &stream<Isa, T>::run;
    slots.dot = &dot<Isa, T>::run;
    if constexpr (!is_complex<T>) slots.finish = &finish<Isa, sum_t<T>>;
    if constexpr (std::is_same_v<T, sum_t<T>>) {
        slots.tiny = &direct<Isa, T>::tiny;
        slots.copying_tile = &direct<Isa, T>::copying_tile;
        slots.solve = &triangle<Isa, T, true>::run;
        slots.multiply_triangle = &triangle<Isa, T, false>::run;
    }
    return slots;
}();

template <class Isa, class T>
constexpr gemm_kernel<T> describe(const char* name, decltype(gemm_kernel<T>::run) run,
                                  const kernel_slots<T>* slots) {
    return {.name = name,
            .needs = Isa::needs,
            .mr = tile_rows<Isa, T>,
            .nr = tile_cols<Isa, T>,
            .run = run,
            .slots = slots};
}

template <class Isa, class T>
constexpr gemm_kernel<T> make_kernel(const char* name) {
    return describe<Isa, T>(name, &microkernel<Isa, T>, &all_slots<Isa, T>);
}

/// One tile shape and no unpacked tiles, for a kernel whose size matters more than its speed.
template <class Isa, class T>
constexpr gemm_kernel<T> make_compact_kernel(const char* name) {
    return describe<Isa, T>(name, &single_shape_microkernel<Isa, T>, &basic_slots<Isa, T>);
}

template <const gemm_kernel<float>& Sgemm>
void widened_microkernel(const tile_args<bfloat16>& t, const auxinfo_t& next) {
    Sgemm.run({t.m, t.n, t.k, reinterpret_cast<const float*>(t.a), reinterpret_cast<const float*>(t.b), t.c,
               t.ldc, t.alpha, t.beta, false, false},
              next);
}

/// bfloat16 that is widened as it is packed or loaded, and then multiplied as `Sgemm` multiplies floats.
template <class Isa, const gemm_kernel<float>& Sgemm, bool Compact = false>
constexpr gemm_kernel<bfloat16> make_widening_kernel(const char* name) {
    if constexpr (Compact) {
        return describe<Isa, bfloat16>(name, &widened_microkernel<Sgemm>, &basic_slots<Isa, bfloat16>);
    } else {
        return describe<Isa, bfloat16>(name, &widened_microkernel<Sgemm>, &all_slots<Isa, bfloat16>);
    }
}

}  // namespace
}  // namespace pentad::kernels
