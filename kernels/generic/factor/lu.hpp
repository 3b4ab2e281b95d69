// LU with partial pivoting, for a panel of a few columns.
//
// The search for each pivot needs the whole column, so the panel is passed over once for each. Crout's order
// makes that one pass: it scales the column before, updates this one and searches it, with two stores a
// vector.
#pragma once

#include "kernels/generic/vectors/number.hpp"
#include "kernels/generic/vectors/reductions.hpp"

namespace pentad::kernels {
namespace {

/// Finds the first element of greatest |re| + |im| among those that it is shown, in order. It passes over
/// NaN.
template <class Isa, class T>
class pivot_search {
public:
    using V = widest<Isa, T>;
    using reg = typename V::reg;
    using real = real_t<T>;

    /// Places are counted in reals, which are exact this far.
    static constexpr index_t most_elements = index_t{1} << 22U;

    /// `at` is the offset of x in reals. A lane that repeats another comes later, and so loses to it.
    template <class Reg>
    void show(Reg x, index_t at) {
        const reg size = passes<Isa, real>::template magnitude<T>(padded_with_zeros<V>(x));
        places_ = size > greatest_ ? V::broadcast(static_cast<real>(at)) : places_;
        greatest_ = greater{}(greatest_, size);
    }

    index_t found() const {
        const auto top_of = [](reg x) { return across_lanes(combine_segments(x, greater{}), greater{}); };
        constexpr real end = most_elements * 2;
        const reg from_end = end - lane_numbers<V>() - places_;
        return static_cast<index_t>(end - top_of(greatest_ == top_of(greatest_) ? from_end : reg{})) /
               parts<T>;
    }

private:
    reg greatest_ = {}, places_ = {};
};

template <class Isa, class T>
struct lu_panel {
    static index_t factorise(index_t m, index_t n, T* a, index_t ld, index_t* pivots) noexcept {
        if (m > short_height) return by_sweeps(m, n, a, ld, pivots);
        return [&]<int... H>(std::integer_sequence<int, H...>) {
            static constexpr decltype(&by_elements<1>) by_height[] = {&by_elements<H + 1>...};
            return by_height[m - 1](0, n, a, ld, pivots, 0);
        }(std::make_integer_sequence<int, short_height>{});
    }

private:
    using element = number<Isa, T>;
    using real = real_t<T>;

    /// A column this short fits in registers as single elements, and a vector would wait longer for the
    /// exchange of rows than it saves.
    static constexpr int short_height = short_lu_height<T>;

    /// Step j and those after it, with `Height` rows left. Each step updates all the later columns.
    template <int Height>
    [[gnu::noinline, gnu::flatten]] static index_t by_elements(index_t j, index_t n, T* a, index_t ld,
                                                               index_t* pivots, index_t info) {
        T* const top = a + j + j * ld;
        index_t row = 0;
        real greatest = size_of(element::at(top));
        PENTAD_UNROLL
        for (int i = 1; i < Height; ++i) {
            const real size = size_of(element::at(top + i));
            row = size > greatest ? i : row;
            greatest = greater{}(greatest, size);
        }
        pivots[j] = j + row;
        exchange(top, row);
        const element inverse = invert_or_divide(Height - 1, top, j, info);
        element multipliers[Height];
        PENTAD_UNROLL
        for (int i = 1; i < Height; ++i) (multipliers[i] = element::at(top + i) * inverse).store(top + i);
        for (T* column = top + ld; column != a + j + n * ld; column += ld) {
            const element u = -exchange(column, row);
            PENTAD_UNROLL
            for (int i = 1; i < Height; ++i)
                element::at(column + i).plus_product(multipliers[i], u).store(column + i);
        }
        for (T* column = a + j; column != top; column += ld) exchange(column, row);
        if constexpr (Height > 1) {
            if (j + 1 < n) return by_elements<Height - 1>(j + 1, n, a, ld, pivots, info);
        }
        return info;
    }

    [[gnu::noinline, gnu::flatten]] static index_t by_sweeps(index_t m, index_t n, T* a, index_t ld,
                                                             index_t* pivots) {
        index_t info = 0;
        element inverse = {1};
        for (index_t j = 0;; ++j) {
            const index_t row = sweep(m - j, j, j < n, a + j, ld, inverse);
            if (j == n) return info;
            pivots[j] = j + row;
            for (T* column = a + j; column != a + j + n * ld; column += ld) exchange(column, row);
            inverse = invert_or_divide(m - j - 1, a + j + j * ld, j, info);
            // Row j of U. The order is that of `sweep`, so that two equal rows cancel exactly.
            for (T* column = a + (j + 1) * ld; column != a + n * ld; column += ld) {
                element x = element::at(column + j);
                for (index_t p = 0; p < j; ++p)
                    x = x.plus_product(element::at(a + j + p * ld), -element::at(column + p));
                x.store(column + j);
            }
        }
    }

    /// `a` is row j, with m rows from there down. Scales column j - 1 by `inverse`. If it `updates`, it then
    /// subtracts the earlier columns from column j, and returns the row of that one's pivot.
    static index_t sweep(index_t m, index_t j, bool updates, T* a, index_t ld, element inverse) {
        T* const target = a + j * ld;
        factor<Isa, T> weights[widest_lu_panel];
        for (index_t p = 0; updates && p < j; ++p)
            weights[p] = factor<Isa, T>::of(-element::at(target - j + p));
        const auto scale = factor<Isa, T>::of(inverse);
        pivot_search<Isa, T> search;
        for_each_run_to_end<Isa, T, 4 / parts<T>>(m, [&]<class N, int MV>(run<N, MV>, index_t at) {
            if (j > 0)
                scale.times(column<N, MV>::load(reals(target - ld) + at)).store(reals(target - ld) + at);
            if (!updates) return;
            auto x = column<N, MV>::load(reals(target) + at);
            for (index_t p = 0; p < j; ++p)
                weights[p].add_product(x, column<N, MV>::load(reals(a + p * ld) + at));
            x.store(reals(target) + at);
            PENTAD_UNROLL
            for (int i = 0; i < MV; ++i) search.show(x.v[i], at + i * N::lanes);
        });
        if (!updates || __builtin_isnan(*reals(target))) return 0;
        if (m > search.most_elements) [[unlikely]]
            return search_again(m, target);
        return search.found();
    }

    [[gnu::cold, gnu::noinline]] static index_t search_again(index_t m, const T* x) {
        return reductions<Isa, T>::find_largest(m, {x});
    }

    /// Returns what is then on top.
    static element exchange(T* top, index_t row) {
        const element raised = element::at(top + row);
        element::at(top).store(top + row);
        raised.store(top);
        return raised;
    }

    static real size_of(element x) {
        return is_complex<T> ? absolute(x.re) + absolute(x.im) : absolute(x.re);
    }
    static float absolute(float x) { return __builtin_fabsf(x); }
    static double absolute(double x) { return __builtin_fabs(x); }

    /// Returns what the m elements under pivot j have yet to be multiplied by. A reciprocal may overflow or
    /// lose digits, so a pivot of extreme size divides them here.
    static element invert_or_divide(index_t m, T* top, index_t j, index_t& info) {
        constexpr real limit = sizeof(real) == 4 ? 0x1p60 : 0x1p500;
        const element pivot = element::at(top);
        const real size = size_of(pivot);
        if (size > 1 / limit && size < limit) [[likely]]
            return inverse_of(pivot);
        if (size != 0) divide(m, top + 1, pivot);
        if (size == 0 && info == 0) info = j + 1;
        return {1};
    }

    static element inverse_of(element x) {
        if constexpr (is_complex<T>) {
            // A real pivot has the inverse that it has in a real matrix.
            if (x.im != 0) return x.conjugated_if(true) * (1 / (x.re * x.re + x.im * x.im));
        }
        return {1 / x.re};
    }

    [[gnu::cold, gnu::noinline]] static void divide(index_t m, T* column, element pivot) {
        const long double re = pivot.re;
        const long double im = pivot.im;
        for (T* at = column; at != column + m; ++at) {
            const element x = element::at(at);
            if (im == 0) {
                element{x.re / pivot.re, x.im / pivot.re}.store(at);
            } else {
                element{static_cast<real>((x.re * re + x.im * im) / (re * re + im * im)),
                        static_cast<real>((x.im * re - x.re * im) / (re * re + im * im))}
                    .store(at);
            }
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
