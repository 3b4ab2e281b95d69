// The kernel of trmv, trsv and their relatives.
#pragma once

#include "kernels/generic/vectors/column_group.hpp"

namespace pentad::kernels {
namespace {

/// Each group of columns is a small triangle, done one element at a time, and a rectangle beside it.
template <class Isa, class T>
struct vector_triangle {
    static void apply(const matrix_vector<T>& p) noexcept { p.transposes ? sweep<true>(p) : sweep<false>(p); }

private:
    using element = number<Isa, T>;

    template <bool Transposes>
    [[gnu::noinline, gnu::flatten]] static void sweep(const matrix_vector<T>& p) {
        const bool acts_as_lower = (p.stored == part::lower) != Transposes;
        const T sign = p.solves ? minus_one : unity<T>;
        T* const x = p.y_down;
        // A solution needs the elements that are finished, and a product those that are not.
        for_each_group<4 / parts<T>>(
            p.a, p.stored, acts_as_lower == p.solves, [&]<int Columns>(group_of<Columns>, index_t j) {
                const auto on_diagonal = [&]<bool Solves>(std::bool_constant<Solves>) {
                    acts_as_lower ? small_triangle<Columns, Transposes, true, Solves>(p, j)
                                  : small_triangle<Columns, Transposes, false, Solves>(p, j);
                };
                if (p.solves != Transposes) on_diagonal(std::bool_constant<!Transposes>{});
                if (const rows_beside rows(p.a, p.stored, j, Columns); rows.count > 0) {
                    const column_group<Isa, T, Columns> a(p.a, rows.first, j);
                    if constexpr (Transposes) {
                        a.dot(rows.count, sign, x + rows.first, unity<T>, x + j, p.conjugate);
                    } else {
                        a.add(rows.count, sign, {x + j}, unity<T>, x + rows.first, p.conjugate);
                    }
                }
                if (p.solves == Transposes) on_diagonal(std::bool_constant<Transposes>{});
            });
    }

    static constexpr T minus_one = -1;

    /// An upper triangle is a lower one with its rows and columns in reverse.
    template <int Order, bool Transposes, bool IsLower, bool Solves>
    static void small_triangle(const matrix_vector<T>& p, index_t first) {
        const column_group<Isa, T, Order> a(p.a, first, first);
        const auto index = [](int i) { return IsLower ? i : Order - 1 - i; };
        const auto entry = [&](int i, int j) {
            const T* at = Transposes ? a.top[index(i)] + index(j) : a.top[index(j)] + index(i);
            return element::at(at).conjugated_if(p.conjugate);
        };
        element known[Order];
        PENTAD_UNROLL
        for (int i = 0; i < Order; ++i) {
            T* const place = p.y_down + first + index(i);
            element x = known[i] = element::at(place);
            if (!Solves && !p.unit_diagonal) x = x * entry(i, i);
            PENTAD_UNROLL
            for (int j = 0; j < i; ++j) x = x.plus_product(Solves ? -entry(i, j) : entry(i, j), known[j]);
            if constexpr (Solves) {
                if (!p.unit_diagonal) x = divided(x, entry(i, i), p, first + index(i));
                known[i] = x;
            }
            x.store(place);
        }
    }

    static element divided(element x, element diagonal, const matrix_vector<T>& p, index_t i) {
        if constexpr (is_complex<T>) {
            return (x * p.pivots[i].scale).scaled_by(element::at(&p.pivots[i].inverse));
        } else {
            return {x.re / diagonal.re};
        }
    }
};

}  // namespace
}  // namespace pentad::kernels
