// trsm and trmm with a triangle so small that one vector of right-hand sides is a few FMAs.
//
// A call for each row panel, or a copy to whole vectors, would take longer than those. So one loop takes all
// of X, and gathers the vectors that it cannot load.
#pragma once

#include "kernels/generic/triangle.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T, bool Solves>
struct small_triangle {
    static void run(const triangle_args<T>& args, index_t sides, index_t side_stride) {
        by_order(args, sides, side_stride, std::make_integer_sequence<int, small_triangle_order>{});
    }

private:
    using real = real_t<T>;
    /// Wider vectors have a quotient of their own, and both kinds here must round alike.
    static constexpr int bytes = Isa::bytes < 32 ? Isa::bytes : 32;
    using loaded = simd<Isa, real, bytes / sizeof(real)>;
    using gathered = simd<Isa, real, sizeof(T) == 4 ? segment_lanes<real> : loaded::lanes>;

    /// One vector of sides, which lie anywhere.
    struct scattered_sides {
        static constexpr int count = gathered::lanes / parts<T>;
        index_t offsets[count];

        PENTAD_INLINE column<gathered, 1> load(const T* x) const { return {{gather<0, count>(x)}}; }

        PENTAD_INLINE void store(T* x, const column<gathered, 1>& values) const {
            const auto units = __builtin_bit_cast(vec<unit, sizeof values / sizeof(unit)>, values.v[0]);
            PENTAD_UNROLL
            for (int i = 0; i < count; ++i) {
                if constexpr (sizeof(T) == sizeof(unit)) {
                    write_to(x + offsets[i], unit{units[i]});
                } else {
                    write_to(x + offsets[i], vec<unit, 2>{units[2 * i], units[2 * i + 1]});
                }
            }
        }

    private:
        using unit = std::conditional_t<sizeof(T) == 4, float, double>;  // complex floats move as doubles

        template <int First, int Count>
        PENTAD_INLINE auto gather(const T* x) const {
            using segment = vec<real, segment_lanes<real>>;
            if constexpr (Count * sizeof(T) > sizeof(segment)) {
                return join<Isa>(gather<First, Count / 2>(x), gather<First + Count / 2, Count / 2>(x));
            } else if constexpr (Count == 1) {
                return read_as<segment>(x + offsets[First]);
            } else {
                return [&]<int... I>(std::integer_sequence<int, I...> /*lanes*/) PENTAD_INLINE_LAMBDA {
                    return __builtin_bit_cast(segment,
                                              (vec<unit, Count>{read_as<unit>(x + offsets[First + I])...}));
                }(std::make_integer_sequence<int, Count>{});
            }
        }
    };

    template <int... N>
    PENTAD_INLINE static void by_order(const triangle_args<T>& args, index_t sides, index_t side_stride,
                                       std::integer_sequence<int, N...> /*orders*/) {
        static constexpr decltype(&run) sweeps[] = {&sweep<N + 1>...};
        sweeps[args.n - 1](args, sides, side_stride);
    }

    template <int Order>
    static void sweep(const triangle_args<T>& args, index_t sides, index_t side_stride) {
        T* x = args.x;
        for (; side_stride == 1 && sides >= loaded::lanes / parts<T>;
             sides -= loaded::lanes / parts<T>, x += loaded::lanes / parts<T>) {
            triangle_tile<loaded, T, Solves>::template finish<false>(
                tile<loaded, 1, Order>::zero(), args, x, 0, adjacent_sides<loaded, 1>{0}, nullptr);
        }
        scattered_sides rows;
        PENTAD_UNROLL
        for (int i = 0; i < rows.count; ++i) rows.offsets[i] = i * side_stride;
        for (; sides > 0; sides -= rows.count, x += rows.count * side_stride) {
            if (sides < rows.count) {  // missing sides repeat the first, and so raise no flag of their own
                PENTAD_UNROLL
                for (int i = 1; i < rows.count; ++i) rows.offsets[i] = i < sides ? rows.offsets[i] : 0;
            }
            triangle_tile<gathered, T, Solves>::template finish<false>(tile<gathered, 1, Order>::zero(), args,
                                                                       x, 0, rows, nullptr);
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
