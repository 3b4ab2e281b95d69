// LU with partial pivoting, for a panel of a few columns.
//
// The search for each pivot needs the whole column, so the panel is passed over once for each. Crout's order
// makes that one pass: it scales the column before, updates this one and searches it, with two stores a vector.
#pragma once

#include "kernels/generic/vectors/number.hpp"
#include "kernels/generic/vectors/reductions.hpp"

namespace pentad::kernels {
namespace {

/// Finds the first element of greatest |re| + |im| among those that it is shown, in order. It passes over NaN.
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
        return static_cast<index_t>(end - top_of(greatest_ == top_of(greatest_) ? from_end : reg{})) / parts<T>;
    }

private:
    reg greatest_ = {}, places_ = {};
};

template <class Isa, class T>
struct lu_panel {
    [[gnu::flatten]] static index_t factorise(index_t m, index_t n, T* a, index_t ld, index_t* pivots) noexcept {
        index_t info = 0;
        element inverse = {1};
        for (index_t j = 0;; ++j) {
            const index_t row = j + sweep(m - j, j, j < n, a + j, ld, inverse);
            if (j == n) return info;
            pivots[j] = row;
            const element pivot = element::at(a + row + j * ld);
            for (T* column = a; column != a + n * ld; column += ld) {
                const element old = element::at(column + j);
                element::at(column + row).store(column + j);
                old.store(column + row);
            }
            if (has_safe_inverse(pivot)) [[likely]] {
                inverse = inverse_of(pivot);
            } else {
                if (pivot.re == 0 && pivot.im == 0) {
                    if (info == 0) info = j + 1;
                } else {
                    divide(m - j - 1, a + j + 1 + j * ld, pivot);
                }
                inverse = {1};
            }
            // Row j of U. The order is that of `sweep`, so that two equal rows cancel exactly.
            for (T* column = a + (j + 1) * ld; column != a + n * ld; column += ld) {
                element x = element::at(column + j);
                for (index_t p = 0; p < j; ++p) x = x.plus_product(element::at(a + j + p * ld), -element::at(column + p));
                x.store(column + j);
            }
        }
    }

private:
    using element = number<Isa, T>;
    using real = real_t<T>;

    /// `a` is row j, with m rows from there down. Scales column j - 1 by `inverse`. If it `updates`, it then
    /// subtracts the earlier columns from column j, and returns the row of that one's pivot.
    static index_t sweep(index_t m, index_t j, bool updates, T* a, index_t ld, element inverse) {
        T* const target = a + j * ld;
        factor<Isa, T> weights[widest_lu_panel];
        for (index_t p = 0; updates && p < j; ++p) weights[p] = factor<Isa, T>::of(-element::at(target - j + p));
        const auto scale = factor<Isa, T>::of(inverse);
        pivot_search<Isa, T> search;
        for_each_run_to_end<Isa, T, 4 / parts<T>>(m, [&]<class N, int MV>(run<N, MV>, index_t at) {
            if (j > 0) scale.times(column<N, MV>::load(reals(target - ld) + at)).store(reals(target - ld) + at);
            if (!updates) return;
            auto x = column<N, MV>::load(reals(target) + at);
            for (index_t p = 0; p < j; ++p) weights[p].add_product(x, column<N, MV>::load(reals(a + p * ld) + at));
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

    static bool has_safe_inverse(element x) {
        constexpr real limit = sizeof(real) == 4 ? 0x1p60 : 0x1p500;
        const real size = (x.re < 0 ? -x.re : x.re) + (x.im < 0 ? -x.im : x.im);
        return size > 1 / limit && size < limit;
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
