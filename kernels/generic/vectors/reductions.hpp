// Level-1 kernels that return a value.
#pragma once

#include "kernels/generic/vectors/elementwise.hpp"
#include "kernels/generic/vectors/reduce.hpp"

namespace pentad::kernels {
namespace {

/// Passes over contiguous reals that stay in L1. Ranges are told apart as integers, which raises no flag.
template <class Isa, class R>
struct passes {
    using V = widest<Isa, R>;
    using reg = typename V::reg;

    [[gnu::flatten]] static R sum_magnitudes(index_t n, const R* x) {
        return combined<chains>(n, adding{}, [&](auto here) { return absolute(here(x)); });
    }

    /// Blue's algorithm, where "medium" is the middle two eighths of the range. If there is nothing else, not
    /// even a zero, the elements are squared as they are.
    [[gnu::flatten]] static void add_squares(squares<R>& total, index_t n, const R* x) {
        // Takes the medium range to the lowest two eighths, and leaves padding there.
        const auto shifted = [&]<int Count>(place<V, Count> here) {
            return as_reals(bits(here(x)) + (bits(lane_numbers<V>() < R{Count}) & (5 * eighth)));
        };
        if ((any_bits(n, shifted) & (6 * eighth)) != 0) return add_squares_by_range(total, n, x);
        const auto step = [&](column<V, 1>& sums, auto here) { add_to_dot<R>(sums, 0, here(x), here(x)); };
        total.medium += across_lanes(reduce<Isa, R, 2 * chains, 1>(n, step).v[0], adding{});
    }

    /// The greatest magnitude among elements of type T. A NaN counts for nothing.
    template <class T>
    [[gnu::flatten]] static R greatest(index_t n, const R* x) {
        return combined<chains, T>(n, greater{}, [&](auto here) { return magnitude<T>(here(x)); });
    }

    /// The first element that has this magnitude, which is the greatest.
    template <class T>
    [[gnu::flatten]] static index_t find(index_t n, const R* x, R wanted) {
        // Places count down, so that the first match is the greatest.
        const index_t top = n * parts<T>;
        const R match = combined<2, T>(n, greater{}, [&](auto here) {
            const reg places = V::broadcast(static_cast<R>(top - here.at)) - lane_numbers<V>();
            return as_reals(bits(places) & bits(magnitude<T>(here(x)) == wanted));
        });
        return (top - static_cast<index_t>(match)) / parts<T>;
    }

    /// Whether any is in the last eighth of the range, which has Inf, NaN and all whose sum may overflow.
    [[gnu::flatten]] static bool has_huge(index_t n, const R* x) {
        return any_bits(n, [&](auto here) { return as_reals(bits(absolute(here(x))) + eighth); }) >=
               8 * eighth;
    }

    template <class T>
    PENTAD_INLINE static reg magnitude(reg x) {
        return is_complex<T> ? absolute(x) + V::swap_parts(absolute(x)) : absolute(x);
    }

private:
    /// The top three bits of an exponent cut the range into eighths. This is the width of one.
    static constexpr bits_of<R> eighth = bits_of<R>{1} << (8 * sizeof(R) - 4);
    static constexpr int chains = 4;

    template <class Reg>
    PENTAD_INLINE static auto bits(Reg x) {
        return __builtin_bit_cast(vec<bits_of<R>, lanes_of<Reg>>, x);
    }
    template <class Bits>
    PENTAD_INLINE static auto as_reals(Bits x) {
        return __builtin_bit_cast(vec<R, lanes_of<Bits>>, x);
    }
    PENTAD_INLINE static reg absolute(reg x) { return as_reals(bits(x) & (8 * eighth - 1)); }

    /// Combines the lanes of map(place) over n elements of type T.
    template <int Chains, class T = R>
    static R combined(index_t n, auto combine, const auto& map) {
        const auto step = [&](column<V, 1>& so_far, auto here) {
            so_far.v[0] = combine(so_far.v[0], map(here));
        };
        return across_lanes(reduce<Isa, T, Chains, 1>(n, step, combine).v[0], combine);
    }

    /// The bits that are set in any lane of map(place).
    static bits_of<R> any_bits(index_t n, const auto& map) {
        const auto either = [](auto a, auto b) { return as_reals(bits(a) | bits(b)); };
        return __builtin_bit_cast(bits_of<R>, combined<chains>(n, either, map));
    }

    [[gnu::noinline, gnu::flatten]] static void add_squares_by_range(squares<R>& total, index_t n,
                                                                     const R* x) {
        using word = std::make_signed_t<bits_of<R>>;
        const auto sums = reduce<Isa, R, 1, 3>(n, [&](column<V, 3>& by_range, auto here) {
            const reg size = absolute(here(x));
            const auto rank = __builtin_bit_cast(vec<word, V::lanes>, size);
            const auto is_small = bits(rank < static_cast<word>(3 * eighth));
            const auto is_big = bits(rank >= static_cast<word>(5 * eighth));
            const reg scaled[] = {as_reals(bits(size) & is_small) * squares<R>::small_scale,
                                  as_reals(bits(size) & ~(is_small | is_big)),
                                  as_reals(bits(size) & is_big) * squares<R>::big_scale};
            PENTAD_UNROLL
            for (int i = 0; i < 3; ++i) add_to_dot<R>(by_range, i, scaled[i], scaled[i]);
        });
        total.small += across_lanes(sums.v[0], adding{});
        total.medium += across_lanes(sums.v[1], adding{});
        total.big += across_lanes(sums.v[2], adding{});
    }
};

template <class Isa, class T>
struct reductions {
    using real = real_t<T>;
    using input = stepped<const T>;

    /// The sums are of type T, which may be wider than the elements.
    template <class Element>
    static T dot(index_t n, stepped<const Element> x, stepped<const Element> y, bool conjugates_x) noexcept {
        if (x.step == 1 && y.step == 1) [[likely]]
            return dot_of(n, x.data, y.data, conjugates_x);
        return dot_of(n, x, y, conjugates_x);
    }

    static real sum_magnitudes(index_t n, input x) noexcept {
        real total = 0;
        for_each_stretch<8192>(n, x, [&](index_t, index_t count, const real* elements) {
            total += pass::sum_magnitudes(count * parts<T>, elements);
        });
        return total;
    }

    static squares<real> sum_squares(index_t n, input x) noexcept {
        squares<real> total;
        for_each_stretch<8192>(n, x, [&](index_t, index_t count, const real* elements) {
            pass::add_squares(total, count * parts<T>, elements);
        });
        return total;
    }

    /// Finds the first stretch with the greatest magnitude, and then looks again at that one alone.
    static index_t find_largest(index_t n, input x) noexcept {
        if (!is_complex<T> && __builtin_isnan(*reals(x.data))) return 0;
        constexpr int bytes = 64 * Isa::bytes;
        if (!is_complex<T> && x.step == 1 && n <= bytes / index_t{sizeof(T)})
            return pass::template find<T>(n, reals(x.data), pass::template greatest<T>(n, reals(x.data)));
        real largest = 0;
        index_t found = 0;
        bool has_huge = false;
        for_each_stretch<bytes>(n, x, [&](index_t first, index_t count, const real* elements) {
            has_huge = is_complex<T> && (has_huge || pass::has_huge(count * parts<T>, elements));
            const real size = has_huge ? 0 : pass::template greatest<T>(count, elements);
            if (size > largest) largest = size, found = first;
        });
        if (has_huge) return find_largest_among_huge(n, x);
        const index_t length = smaller<index_t>(bytes / sizeof(T), n - found);
        for_each_stretch<bytes>(length, x.from(found), [&](index_t, index_t count, const real* elements) {
            found += pass::template find<T>(count, elements, largest);
        });
        return found;
    }

private:
    using pass = passes<Isa, real>;

    /// Calls visit(first, count, contiguous elements). The cuts are the same whatever the step.
    template <int Bytes>
    static void for_each_stretch(index_t n, input x, const auto& visit) {
        constexpr index_t most = Bytes / sizeof(T);
        alignas(line_bytes) real copy[most * parts<T>];
        for (index_t first = 0; first < n; first += most) {
            const index_t count = smaller(most, n - first);
            if (x.step != 1)
                elementwise<Isa, T>::copy(count, x.from(first), {reinterpret_cast<T*>(copy)}, false);
            visit(first, count, x.step == 1 ? reals(x.at(first)) : copy);
        }
    }

    /// A `Source` is a pointer to contiguous elements, or else a `stepped`, whose elements are gathered into
    /// the same lanes.
    template <class Source>
    [[gnu::noinline, gnu::flatten]] static T dot_of(index_t n, Source x, Source y, bool conjugates_x) {
        const auto step = [&](auto& sums, auto here) { add_to_dot<T>(sums, 0, here(x), here(y)); };
        real total[parts<T>];
        dot_totals<T>(reduce<Isa, T, 4, parts<T>>(n, step), conjugates_x).col[0].store(total);
        return __builtin_bit_cast(T, total);
    }

    [[gnu::cold]] static index_t find_largest_among_huge(index_t n, input x) {
        long double largest = 0;
        index_t found = 0;
        for (index_t i = 0; i < n; ++i) {
            const real* element = reals(x.at(i));
            const long double size = __builtin_fabsl(element[0]) + __builtin_fabsl(element[parts<T> - 1]);
            if (__builtin_isnan(size)) return i;
            if (size > largest) largest = size, found = i;
        }
        return found;
    }
};

}  // namespace
}  // namespace pentad::kernels
