// The one loop along a vector.
//
// There are no masks. What is left after the main loop is taken in runs of half the length, and half again,
// down to one element. So no byte past the end is touched, and an element meets the same operations wherever
// it lies.
#pragma once

#include "kernels/generic/lane_sums.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad::kernels {
namespace {

/// Names a run of MV vectors.
template <class V, int MV>
struct run {};

template <class Isa, class T>
using one_element = simd<Isa, real_t<T>, parts<T>>;

template <class V, int MV, class T, class Step>
void for_each_last_run(index_t length, index_t at, const Step& step) {
    if ((length & (MV * V::lanes)) != 0) {
        step(run<V, MV>{}, at);
        at += MV * V::lanes;
    }
    if constexpr (MV > 1) {
        for_each_last_run<V, MV / 2, T>(length, at, step);
    } else if constexpr (V::lanes > parts<T>) {
        if (at != length)
            for_each_last_run<simd<typename V::isa, real_t<T>, V::lanes / 2>, 1, T>(length, at, step);
    }
}

/// Calls step(run, offset in reals) until n elements are covered. The longest runs have MV vectors, which is
/// a power of two.
template <class Isa, class T, int MV, class Step>
void for_each_run(index_t n, const Step& step) {
    using V = widest<Isa, T>;
    const index_t length = n * parts<T>;
    const index_t whole = length & -(MV * V::lanes);
    for (index_t at = 0; at != whole; at += MV * V::lanes) step(run<V, MV>{}, at);
    if (whole == length) return;
    if constexpr (MV > 1) {
        for_each_last_run<V, MV / 2, T>(length, whole, step);
    } else if constexpr (V::lanes > parts<T>) {
        for_each_last_run<simd<Isa, real_t<T>, V::lanes / 2>, 1, T>(length, whole, step);
    }
}

template <class V, int MV, class T, class Step>
index_t for_each_first_run(index_t length, const Step& step) {
    index_t at = 0;
    if constexpr (MV > 1) {
        at = for_each_first_run<V, MV / 2, T>(length, step);
    } else if constexpr (V::lanes > parts<T>) {
        at = for_each_first_run<simd<typename V::isa, real_t<T>, V::lanes / 2>, 1, T>(length, step);
    }
    if ((length & (MV * V::lanes)) == 0) return at;
    step(run<V, MV>{}, at);
    return at + MV * V::lanes;
}

/// The same with the short runs first, and MV > 1. When a column is passed over again and again from a lower
/// start, each load then lies within one store of the pass before, and need not wait for it to reach the
/// cache.
template <class Isa, class T, int MV, class Step>
void for_each_run_to_end(index_t n, const Step& step) {
    using V = widest<Isa, T>;
    const index_t length = n * parts<T>;
    for (index_t at = for_each_first_run<V, MV / 2, T>(length, step); at != length; at += MV * V::lanes)
        step(run<V, MV>{}, at);
}

/// The first lanes of a register, as one of V's.
template <class V, class Reg>
PENTAD_INLINE typename V::reg narrowed(Reg x) {
    return pick<0, V::width>(x, x);
}

template <class V, class Reg>
PENTAD_INLINE typename V::reg padded_with_zeros(Reg x) {
    if constexpr (lanes_of<Reg> == V::width) {
        return x;
    } else {
        return padded_with_zeros<V>(pick<0, 2 * lanes_of<Reg>>(x, Reg{}));
    }
}

template <class V, class T, int... I>
PENTAD_INLINE typename V::reg gathered(stepped<const T> x, std::integer_sequence<int, I...> /*lanes*/) {
    return typename V::reg{reals(x.at(I / parts<T>))[I % parts<T>]...};
}

/// `Count` reals from offset `at`, and then zeros. A sum whose factors are all padded so is not disturbed.
template <class V, int Count, class T>
PENTAD_INLINE typename V::reg load_padded(stepped<const T> x, index_t at) {
    return gathered<V>(x.from(at / parts<T>), std::make_integer_sequence<int, Count>{});
}

template <class V, int Count, class T>
PENTAD_INLINE typename V::reg load_padded(const T* x, index_t at) {
    using real = typename V::real;
    const real_t<T>* from = reals(x) + at;
    if constexpr (Count == 1 || (Count < V::lanes && !std::is_same_v<real_t<T>, real>)) {
        return gathered<V>(stepped<const real_t<T>>{from}, std::make_integer_sequence<int, Count>{});
    } else if constexpr (!std::is_same_v<real_t<T>, real>) {
        return __builtin_convertvector(read_as<vec<real_t<T>, Count>>(from), typename V::reg);
    } else if constexpr (Count < segment_lanes<real>) {
        return padded_with_zeros<V>(__builtin_bit_cast(vec<real, 4>, vec<double, 2>{read_as<double>(from)}));
    } else {
        return padded_with_zeros<V>(simd<typename V::isa, real, Count>::load(from));
    }
}

}  // namespace
}  // namespace pentad::kernels
