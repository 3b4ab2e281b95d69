// Cholesky, for a matrix that stays in L1.
//
// Each tile of the factor is finished in one visit: a product with the columns to its left, and then a small
// solve while it is still in registers.
#pragma once

#include "kernels/generic/vectors/number.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
struct small_cholesky {
    /// Leftover columns go first, so that the rows under every later block fill whole vectors.
    static index_t factorise(index_t n, T* a, index_t ld) noexcept {
        index_t info = 0;
        index_t j = 0;
        for (; info == 0 && j < n % width; ++j) info = columns<1>(n, j, a, ld);
        for (; info == 0 && j < n; j += width) info = columns<width>(n, j, a, ld);
        return info;
    }

private:
    using element = number<Isa, T>;
    using real = real_t<T>;
    static constexpr int width = 4 / parts<T>;

    /// One run of rows of the first j columns, times the conjugate of NR rows of those.
    template <int NR, class N, int MV>
    static tile<N, MV, NR> known_sums(run<N, MV> /*rows*/, const real* rows, const T* across, index_t j,
                                      index_t ld) {
        auto chains = tile<N, MV, NR * parts<T>>::zero();
        for (index_t p = 0; p < j; ++p, rows += ld * parts<T>, across += ld)
            chains.template add_outer_product<parts<T>>(column<N, MV>::load(rows), reals(across), parts<T>);
        return chains.template elements<T>(false, is_complex<T>);
    }

    template <int NR>
    [[gnu::noinline, gnu::flatten]] static index_t columns(index_t n, index_t j, T* a, index_t ld) {
        constexpr int height = NR * parts<T>;
        constexpr int lanes = height < widest<Isa, T>::lanes ? height : widest<Isa, T>::lanes;
        const auto sums =
            known_sums<NR>(run<simd<Isa, real, lanes>, height / lanes>{}, reals(a + j), a + j, j, ld);
        T* const corner = a + j + j * ld;
        element block[NR][NR];
        real inverses[NR];
        PENTAD_UNROLL
        for (int c = 0; c < NR; ++c) {
            real known[height];
            sums.col[c].store(known);
            PENTAD_UNROLL
            for (int r = c; r < NR; ++r) {
                element x =
                    element::at(corner + r + c * ld) + -element::at(reinterpret_cast<const T*>(known) + r);
                PENTAD_UNROLL
                for (int p = 0; p < c; ++p) x = x.plus_product(-block[r][p], block[c][p].conjugated_if(true));
                if (r > c) {
                    block[r][c] = x * inverses[c];
                } else if (__builtin_isgreater(x.re, real{0})) [[likely]] {
                    block[c][c] = {square_root(x.re)};
                    inverses[c] = 1 / block[c][c].re;
                } else {
                    element{x.re}.store(corner + c + c * ld);
                    return j + c + 1;
                }
                block[r][c].store(corner + r + c * ld);
            }
        }

        // From memory, or their broadcasts would take the registers of the sums.
        const auto* const diagonal = opaque(&block[0]);
        for_each_run<Isa, T, (NR == 1 ? 1 : 2)>(
            n - j - NR, [&]<class N, int MV>(run<N, MV> rows, index_t at) {
                auto x = known_sums<NR>(rows, reals(a + j + NR) + at, a + j, j, ld);
                PENTAD_UNROLL
                for (int c = 0; c < NR; ++c) {
                    real* const place = reals(corner + NR + c * ld) + at;
                    auto rest = column<N, MV>::load(place);
                    PENTAD_UNROLL
                    for (int i = 0; i < MV; ++i) rest.v[i] -= x.col[c].v[i];
                    PENTAD_UNROLL
                    for (int p = 0; p < c; ++p)
                        factor<Isa, T>::of(-diagonal[c][p].conjugated_if(true)).add_product(rest, x.col[p]);
                    x.col[c] = rest * N::broadcast(inverses[c]);
                    x.col[c].store(place);
                }
            });
        return 0;
    }

    static real square_root(real x) {
        if constexpr (sizeof(real) == 4) return __builtin_sqrtf(x);
        return static_cast<real>(__builtin_sqrt(x));
    }
};

}  // namespace
}  // namespace pentad::kernels
