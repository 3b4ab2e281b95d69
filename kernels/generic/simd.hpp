// The vector type that every kernel template is written over.
//
// Everything under kernels/ has internal linkage. Otherwise the linker could keep a copy of an inline
// function that was compiled for one instruction set, and hand it to a CPU that lacks it.
#pragma once

#include <cstdint>
#include <utility>

#include "kernels/method.hpp"

// Only tests build kernels without optimisation, where inlining would just make them slow to compile.
#ifdef __OPTIMIZE__
#define PENTAD_INLINE [[gnu::always_inline]] inline
#define PENTAD_INLINE_LAMBDA __attribute__((always_inline))
#else
#define PENTAD_INLINE inline
#define PENTAD_INLINE_LAMBDA
#endif
#define PENTAD_UNROLL _Pragma("GCC unroll 32")

namespace pentad::kernels {

using namespace detail;

namespace {

inline constexpr int line_bytes = 64;

/// Columns of 64-byte vectors flush L1 within one tile. So what a later tile needs is prefetched to L2, and
/// only what is due in a few steps to L1.
template <class Isa>
inline constexpr bool prefetches_in_stages = Isa::bytes == 64;

/// Intel's cores load little more than one 64-byte vector in a cycle, but multiply two. So there, a tile with
/// fewer loads for each FMA is worth its code.
template <class Isa>
inline constexpr bool loads_are_dear = Isa::bytes == 64;

/// So much room for sums that a thin tile can follow more streams from memory.
template <class Isa>
inline constexpr bool has_ample_registers = Isa::registers * Isa::bytes >= 2048;

template <class R, int Lanes>
struct vector_of {
    using type [[gnu::vector_size(Lanes * sizeof(R))]] = R;
};
template <class R, int Lanes>
using vec = typename vector_of<R, Lanes>::type;

template <class Reg>
inline constexpr int lanes_of = sizeof(Reg) / sizeof(Reg{}[0]);

/// Lanes in 128 bits: the narrowest register, and the reach of a cheap shuffle.
template <class R>
inline constexpr int segment_lanes = 16 / sizeof(R);

template <class To>
PENTAD_INLINE To read_as(const void* from) {
    To value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

template <class From>
PENTAD_INLINE void write_to(void* to, const From& value) {
    __builtin_memcpy(to, &value, sizeof value);
}

PENTAD_INLINE index_t rounded_up(index_t x, index_t unit) { return (x + unit - 1) / unit * unit; }

template <class T>
PENTAD_INLINE T smaller(T a, T b) {
    return b < a ? b : a;
}

/// Hides where a value came from, so that the compiler does not keep all that follows from it in registers
/// of their own, which a tile has too few of.
template <class T>
PENTAD_INLINE T opaque(T x) {
    asm("" : "+r"(x));
    return x;
}

PENTAD_INLINE void prefetch(const void* address) { __builtin_prefetch(address, 0, 3); }

PENTAD_INLINE void prefetch_to_l2(const void* address) { __builtin_prefetch(address, 0, 2); }

/// Prefetches `Bytes` that may start anywhere in a line.
template <int Bytes, auto Prefetch = prefetch>
PENTAD_INLINE void prefetch_run(const void* start) {
    const auto* bytes = static_cast<const char*>(start);
    PENTAD_UNROLL
    for (int at = 0; at < Bytes; at += line_bytes) Prefetch(bytes + at);
    Prefetch(bytes + Bytes - 1);
}

/// Interleaves the lower or the upper halves of each 128-bit segment of a and b.
template <bool Upper, class Reg, int... I>
PENTAD_INLINE Reg zip(Reg a, Reg b, std::integer_sequence<int, I...> /*lanes*/) {
    constexpr int segment = 16 / sizeof(a[0]);
    constexpr int half = Upper ? segment / 2 : 0;
    return __builtin_shufflevector(
        a, b, (I / segment * segment + I % segment / 2 + half + I % 2 * sizeof...(I))...);
}
template <bool Upper, class Reg>
PENTAD_INLINE Reg zip(Reg a, Reg b) {
    return zip<Upper>(a, b, std::make_integer_sequence<int, lanes_of<Reg>>{});
}

/// Within each segment, the first elements of all N vectors come first, then the second ones, and so on.
/// Where a segment has N elements, that transposes it.
template <int N, class Reg>
PENTAD_INLINE void interleave(Reg (&x)[N]) {
    PENTAD_UNROLL
    for (int joined = 1; joined < N; joined *= 2) {
        Reg zipped[N];
        PENTAD_UNROLL
        for (int i = 0; i < N / 2; ++i) {
            zipped[2 * i] = zip<false>(x[i], x[i + N / 2]);
            zipped[2 * i + 1] = zip<true>(x[i], x[i + N / 2]);
        }
        PENTAD_UNROLL
        for (int i = 0; i < N; ++i) x[i] = zipped[i];
    }
}

/// Lanes First, First + 1, ... of a followed by b, with each index XORed with Flip.
template <int First, int Flip, class Reg, int... I>
PENTAD_INLINE auto pick_each(Reg a, Reg b, std::integer_sequence<int, I...> /*lanes*/) {
    return __builtin_shufflevector(a, b, ((First + I) ^ Flip)...);
}
template <int First, int Count, int Flip = 0, class Reg>
PENTAD_INLINE auto pick(Reg a, Reg b) {
    return pick_each<First, Flip>(a, b, std::make_integer_sequence<int, Count>{});
}

/// The lanes of `low` and then those of `high`.
template <class Isa, class Reg>
PENTAD_INLINE auto join(Reg low, Reg high) {
    if constexpr (sizeof(Reg) == 16 && requires { Isa::join(low, high); }) {
        return Isa::join(low, high);
    } else {
        return pick<0, 2 * lanes_of<Reg>>(low, high);
    }
}

/// `Lanes` reals in a register. An instruction set `Isa` supplies its widest vector's `bytes`, its count of
/// `registers`, and `ops<R, width>` with load, store, broadcast, fma and widen.
///
/// Fewer lanes than the narrowest register has are repeated to fill it. An idle lane then raises only the
/// floating-point flags that a live one does, which a zero would not: Inf times zero is invalid.
template <class Isa, class R, int Lanes = Isa::bytes / sizeof(R)>
struct simd {
    using isa = Isa;
    using real = R;
    static constexpr int lanes = Lanes;
    static constexpr int width = Lanes < segment_lanes<R> ? segment_lanes<R> : Lanes;
    using reg = vec<R, width>;
    using ops = typename Isa::template ops<R, width>;

    PENTAD_INLINE static reg broadcast(R x) { return ops::broadcast(x); }
    PENTAD_INLINE static reg fma(reg a, reg b, reg c) { return ops::fma(a, b, c); }

    /// Says that x, a factor or a sum of the FMAs just before, is to be in a register here.
    PENTAD_INLINE static void keep(reg x) {
        if constexpr (requires { Isa::keep_in_register(x); }) Isa::keep_in_register(x);
    }

    PENTAD_INLINE static reg load(const R* from) {
        if constexpr (Lanes == width) {
            return ops::load(from);
        } else if constexpr (Lanes == 1) {
            return broadcast(read_as<R>(from));
        } else {
            return __builtin_bit_cast(reg, simd<Isa, double, 2>::broadcast(read_as<double>(from)));
        }
    }

    PENTAD_INLINE static reg load(const bfloat16* from) {
        if constexpr (Lanes == width) {
            return ops::widen(from);
        } else {
            const std::uint32_t even = std::uint32_t{from[0].bits} << 16U;
            const std::uint32_t odd = std::uint32_t{from[Lanes - 1].bits} << 16U;
            return __builtin_bit_cast(reg, vec<std::uint32_t, 4>{even, odd, even, odd});
        }
    }

    PENTAD_INLINE static reg load(const float16* from) {
        if constexpr (Lanes == width) {
            return ops::widen(from);
        } else {
            const float16 repeated[] = {from[0], from[Lanes - 1], from[0], from[Lanes - 1]};
            return ops::widen(repeated);
        }
    }

    PENTAD_INLINE static void store(R* to, reg x) {
        if constexpr (Lanes == width) {
            ops::store(to, x);
        } else if constexpr (Lanes == 1) {
            *to = x[0];
        } else {
            const double pair = __builtin_bit_cast(vec<double, 2>, x)[0];
            __builtin_memcpy(to, &pair, sizeof pair);
        }
    }

    /// Exchanges real and imaginary parts.
    PENTAD_INLINE static reg swap_parts(reg x) { return pick<0, width, 1>(x, x); }
    PENTAD_INLINE static reg alternate(R even, R odd) {
        return alternate(even, odd, std::make_integer_sequence<int, width>{});
    }

private:
    template <int... I>
    PENTAD_INLINE static reg alternate(R even, R odd, std::integer_sequence<int, I...> /*lanes*/) {
        return reg{(I % 2 == 0 ? even : odd)...};
    }
};

/// Complex elements as pairs of reals. Other elements stay as they are.
template <class T>
PENTAD_INLINE const real_t<T>* reals(const T* elements) {
    return reinterpret_cast<const real_t<T>*>(elements);
}
template <class T>
PENTAD_INLINE real_t<T>* reals(T* elements) {
    return reinterpret_cast<real_t<T>*>(elements);
}

/// The widest vector for sums of T.
template <class Isa, class T>
using widest = simd<Isa, real_t<sum_t<T>>>;

}  // namespace
}  // namespace pentad::kernels
