// Level-1 kernels that return a value.
#pragma once

#include "kernels/generic/vectors/reduce.hpp"

namespace pentad::kernels {
namespace {

/// A `Source` is a pointer to contiguous elements, or else a `stepped`, whose elements are gathered into the
/// same lanes. Sums are of type T.
template <class Isa, class T>
struct reductions {
    using V = widest<Isa, T>;
    using real = real_t<T>;
    using reg = typename V::reg;
    using input = stepped<const T>;

    template <class Element>
    static T dot(index_t n, stepped<const Element> x, stepped<const Element> y, bool conjugates_x) noexcept {
        if (x.step == 1 && y.step == 1) [[likely]]
            return dot_of(n, x.data, y.data, conjugates_x);
        return dot_of(n, x, y, conjugates_x);
    }

    static real sum_magnitudes(index_t n, input x) noexcept {
        return x.step == 1 ? sum_magnitudes_of(n, x.data) : sum_magnitudes_of(n, x);
    }

    static squares<real> sum_squares(index_t n, input x) noexcept {
        return x.step == 1 ? sum_squares_of(n, x.data) : sum_squares_of(n, x);
    }

    static index_t find_largest(index_t n, input x) noexcept {
        if constexpr (is_complex<T>) {
            if (x.step == 1 ? has_huge_part(n, x.data) : has_huge_part(n, x))
                return find_largest_among_huge(n, x);
        } else {
            if (__builtin_isnan(*x.data)) return 0;
        }
        return x.step == 1 ? find_largest_in(n, x.data) : find_largest_in(n, x);
    }

private:
    using word = std::make_signed_t<bits_of<real>>;
    static constexpr int sign_bit = 8 * sizeof(real) - 1;
    /// The top three bits of an exponent cut the range into eighths. This is the width of one.
    static constexpr bits_of<real> eighth = bits_of<real>{1} << (sign_bit - 3);
    static constexpr int chains = 4;

    template <class Reg>
    PENTAD_INLINE static auto bits(Reg x) {
        return __builtin_bit_cast(vec<bits_of<real>, lanes_of<Reg>>, x);
    }
    template <class Bits>
    PENTAD_INLINE static auto as_reals(Bits x) {
        return __builtin_bit_cast(vec<real, lanes_of<Bits>>, x);
    }
    PENTAD_INLINE static reg absolute(reg x) { return as_reals(bits(x) & (8 * eighth - 1)); }

    PENTAD_INLINE static const T* from(const T* x, index_t i) { return x + i; }
    PENTAD_INLINE static input from(input x, index_t i) { return x.from(i); }

    /// Combines map(lanes of x, place) over all lanes.
    template <int Chains, class Source, class Map, class Combine>
    PENTAD_INLINE static real reduce_to_one(index_t n, Source x, const Map& map, Combine combine) {
        const auto step = [&](column<V, 1>& so_far, auto read) PENTAD_INLINE_LAMBDA {
            so_far.v[0] = combine(so_far.v[0], map(read(x), read));
        };
        return across_lanes(reduce<Isa, T, Chains, 1>(n, step, combine).v[0], combine);
    }

    /// The bits that are set in any map(lanes of x, place).
    template <class Source, class Map>
    PENTAD_INLINE static bits_of<real> any_bits(index_t n, Source x, const Map& map) {
        const auto either = [](auto a, auto b) PENTAD_INLINE_LAMBDA { return as_reals(bits(a) | bits(b)); };
        return __builtin_bit_cast(bits_of<real>, reduce_to_one<chains>(n, x, map, either));
    }

    /// A NaN counts for nothing.
    template <int Chains, class Source, class Map>
    PENTAD_INLINE static real greatest(index_t n, Source x, const Map& map) {
        return reduce_to_one<Chains>(n, x, map,
                                     [](auto a, auto b) PENTAD_INLINE_LAMBDA { return b > a ? b : a; });
    }

    template <class Source>
    [[gnu::noinline]] static T dot_of(index_t n, Source x, Source y, bool conjugates_x) {
        const auto step = [&](column<V, parts<T>>& sums, auto read)
                              PENTAD_INLINE_LAMBDA { add_to_dot<T>(sums, 0, read(x), read(y)); };
        real total[parts<T>];
        dot_totals<T>(reduce<Isa, T, chains, parts<T>>(n, step), conjugates_x).col[0].store(total);
        return __builtin_bit_cast(T, total);
    }

    template <class Source>
    static real sum_magnitudes_of(index_t n, Source x) {
        const auto magnitude = [](reg lanes, auto) PENTAD_INLINE_LAMBDA { return absolute(lanes); };
        return reduce_to_one<chains>(n, x, magnitude, adding{});
    }

    /// Blue's algorithm, where "medium" is the middle two eighths of the range. A stretch that has nothing
    /// else, not even a zero, is squared as it is. Ranges are told apart as integers, which raises no flag.
    template <class Source>
    static squares<real> sum_squares_of(index_t n, Source x) {
        constexpr index_t stretch = 8192 / sizeof(T);  // stays in L1 for the second pass
        // Takes the medium range to the lowest two eighths, and leaves padding there.
        const auto shifted = []<int Count>(reg lanes, place<V, Count>) PENTAD_INLINE_LAMBDA {
            const auto is_live = lane_numbers() < real{Count};
            return as_reals(bits(lanes) + (bits(is_live) & (5 * eighth)));
        };
        squares<real> total;
        for (index_t first = 0; first < n; first += stretch) {
            const index_t count = smaller(stretch, n - first);
            const Source part = from(x, first);
            if ((any_bits(count, part, shifted) & (6 * eighth)) != 0) {
                add_squares_by_range(total, count, part);
                continue;
            }
            const auto step = [&](column<V, 1>& sums, auto read)
                                  PENTAD_INLINE_LAMBDA { add_to_dot<real>(sums, 0, read(part), read(part)); };
            total.medium += across_lanes(reduce<Isa, T, 2 * chains, 1>(count, step).v[0], adding{});
        }
        return total;
    }

    template <class Source>
    [[gnu::noinline]] static void add_squares_by_range(squares<real>& total, index_t n, Source x) {
        const auto sums =
            reduce<Isa, T, 1, 3>(n, [&](column<V, 3>& by_range, auto read) PENTAD_INLINE_LAMBDA {
                const reg size = absolute(read(x));
                const auto rank = __builtin_bit_cast(vec<word, V::lanes>, size);
                const auto is_small = bits(rank < static_cast<word>(3 * eighth));
                const auto is_big = bits(rank >= static_cast<word>(5 * eighth));
                const reg scaled[] = {as_reals(bits(size) & is_small) * squares<real>::small_scale,
                                      as_reals(bits(size) & ~(is_small | is_big)),
                                      as_reals(bits(size) & is_big) * squares<real>::big_scale};
                PENTAD_UNROLL
                for (int i = 0; i < 3; ++i) add_to_dot<real>(by_range, i, scaled[i], scaled[i]);
            });
        total.small += across_lanes(sums.v[0], adding{});
        total.medium += across_lanes(sums.v[1], adding{});
        total.big += across_lanes(sums.v[2], adding{});
    }

    /// Finds the first stretch with the greatest magnitude, and then looks again at that one alone.
    template <class Source>
    static index_t find_largest_in(index_t n, Source x) {
        constexpr index_t stretch = 64 * V::lanes / parts<T>;
        const auto magnitude = [](reg lanes, auto) PENTAD_INLINE_LAMBDA {
            const reg size = absolute(lanes);
            return is_complex<T> ? size + V::swap_parts(size) : size;
        };
        real largest = 0;
        index_t found = 0;
        for (index_t first = 0; first < n; first += stretch) {
            const real here = greatest<chains>(smaller(stretch, n - first), from(x, first), magnitude);
            if (here > largest) largest = here, found = first;
        }
        // Places count down, so that the first match is the greatest.
        constexpr index_t top = stretch * parts<T>;
        const auto place_if_largest = [&](reg lanes, auto read) PENTAD_INLINE_LAMBDA {
            const reg places = V::broadcast(static_cast<real>(top - read.at)) - lane_numbers();
            return as_reals(bits(places) & bits(magnitude(lanes, read) == largest));
        };
        const real match = greatest<2>(smaller(stretch, n - found), from(x, found), place_if_largest);
        return found + (top - static_cast<index_t>(match)) / parts<T>;
    }

    /// Whether a part is in the last eighth of the range, which has Inf, NaN and all whose sum may overflow.
    template <class Source>
    static bool has_huge_part(index_t n, Source x) {
        const auto carried = [](reg lanes, auto)
                                 PENTAD_INLINE_LAMBDA { return as_reals(bits(absolute(lanes)) + eighth); };
        return any_bits(n, x, carried) >> sign_bit != 0;
    }

    [[gnu::cold]] static index_t find_largest_among_huge(index_t n, input x) {
        long double largest = 0;
        index_t found = 0;
        for (index_t i = 0; i < n; ++i) {
            const long double size = __builtin_fabsl(reals(x.at(i))[0]) + __builtin_fabsl(reals(x.at(i))[1]);
            if (__builtin_isnan(size)) return i;
            if (size > largest) largest = size, found = i;
        }
        return found;
    }

    template <int... I>
    PENTAD_INLINE static reg lane_numbers(std::integer_sequence<int, I...> /*lanes*/) {
        return reg{static_cast<real>(I)...};
    }
    PENTAD_INLINE static reg lane_numbers() {
        return lane_numbers(std::make_integer_sequence<int, V::lanes>{});
    }
};

}  // namespace
}  // namespace pentad::kernels
