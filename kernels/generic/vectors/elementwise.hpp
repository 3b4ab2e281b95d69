// Level-1 kernels in which each element stands alone.
#pragma once

#include "kernels/generic/vectors/runs.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct elementwise {
    using real = real_t<T>;
    using input = stepped<const T>;
    using output = stepped<T>;

    [[gnu::flatten]] static void copy(index_t n, input x, output y, bool conjugates_x) noexcept {
        each(n, x, y, [=]<class V, int MV>(run<V, MV>, const real* from, real* to) {
            load<V, MV>(from, conjugates_x).store(to);
        });
    }

    [[gnu::flatten]] static void swap(index_t n, output x, output y) noexcept {
        each(n, x, y, []<class V, int MV>(run<V, MV>, real* at_x, real* at_y) {
            const auto old_y = column<V, MV>::load(at_y);
            column<V, MV>::load(at_x).store(at_y);
            old_y.store(at_x);
        });
    }

    [[gnu::flatten]] static void scale(index_t n, T alpha, output x, bool mixes) noexcept {
        each(n, x, x, [=]<class V, int MV>(run<V, MV>, const real*, real* at) {
            const auto old = column<V, MV>::load(at);
            auto scaled = old * V::broadcast(reals(&alpha)[0]);
            if constexpr (is_complex<T>) {
                if (mixes) scaled.add_product(old.swap_parts(), times_i<V>(reals(&alpha)[1]));
            }
            scaled.store(at);
        });
    }

    [[gnu::flatten]] static void axpy(index_t n, T alpha, input x, output y) noexcept {
        const bool mixes = is_complex<T> && !are_zero(reals(&alpha)[parts<T> - 1]);
        each(n, x, y, [=]<class V, int MV>(run<V, MV>, const real* from, real* to) {
            const auto terms = column<V, MV>::load(from);
            auto sums = column<V, MV>::load(to);
            sums.add_product(terms, V::broadcast(reals(&alpha)[0]));
            if constexpr (is_complex<T>) {
                if (mixes) sums.add_product(terms.swap_parts(), times_i<V>(reals(&alpha)[1]));
                terms.keep();
            }
            sums.store(to);
        });
    }

    [[gnu::flatten]] static void axpby(index_t n, T alpha, input x, T beta, output y,
                                       bool conjugates_x) noexcept {
        each(n, x, y, [=]<class V, int MV>(run<V, MV>, const real* from, real* to) {
            const tile<V, MV, 1> terms = {{load<V, MV>(from, conjugates_x)}};
            terms.scale_into(to, 0, (MV - 1) * V::lanes, alpha, beta);
        });
    }

    [[gnu::flatten]] static void rotate(index_t n, output x, output y, real xx, real xy, real yx,
                                        real yy) noexcept {
        each(n, x, y, [=]<class V, int MV>(run<V, MV>, real* at_x, real* at_y) {
            PENTAD_UNROLL
            for (int at = 0; at < MV * V::lanes; at += V::lanes) {
                const auto old_x = V::load(at_x + at);
                const auto old_y = V::load(at_y + at);
                const auto new_x = V::fma(old_y, V::broadcast(xy), old_x * V::broadcast(xx));
                const auto new_y = V::fma(old_x, V::broadcast(yx), old_y * V::broadcast(yy));
                V::keep(old_x), V::keep(old_y);
                V::store(at_y + at, new_y);
                V::store(at_x + at, new_x);
            }
        });
    }

private:
    /// From this length on, it pays to start with single elements until no store crosses a cache line.
    static constexpr index_t repays_aligning = 32 * Isa::bytes / sizeof(T);

    template <class V, int MV>
    static column<V, MV> load(const real* from, bool conjugates) {
        auto x = column<V, MV>::load(from);
        if (is_complex<T> && conjugates) {
            PENTAD_UNROLL
            for (int i = 0; i < MV; ++i) {
                using bits = vec<bits_of<real>, V::width>;
                const auto signs = __builtin_bit_cast(bits, V::alternate(0, -real{0}));
                x.v[i] = __builtin_bit_cast(typename V::reg, __builtin_bit_cast(bits, x.v[i]) ^ signs);
            }
        }
        return x;
    }

    /// Calls step(run, place in x, place in y).
    template <class X, class Step>
    static void each(index_t n, stepped<X> x, output y, const Step& step) {
        const bool is_contiguous = x.step == 1 && y.step == 1;
        if (!is_contiguous || n >= repays_aligning) {
            const auto to_boundary = -reinterpret_cast<std::uintptr_t>(y.data) % Isa::bytes / sizeof(T);
            const index_t singles = is_contiguous ? static_cast<index_t>(to_boundary) : n;
            for (index_t i = 0; i < singles; ++i)
                step(run<one_element<Isa, T>, 1>{}, reals(x.at(i)), reals(y.at(i)));
            if (!is_contiguous) return;
            n -= singles, x.data += singles, y.data += singles;
        }
        for_each_run<Isa, T, 4>(
            n, [&](auto length, index_t at) { step(length, reals(x.data) + at, reals(y.data) + at); });
    }
};

}  // namespace
}  // namespace pentad::kernels
