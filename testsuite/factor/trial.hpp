// Runs a factorisation on the engine, in guarded memory, with any kernels, thresholds and threads.
#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "config/registry.hpp"
#include "frame/factor/engine.hpp"
#include "testsuite/factor/oracles.hpp"
#include "testsuite/support/effort.hpp"
#include "testsuite/support/matrix.hpp"

namespace pentad::test {

using detail::factor_operation;
using blas_types = testing::Types<float, double, cfloat, cdouble>;

template <class T>
matrix_view<T> view(const matrix<T>& x) {
    return {x.data(), x.rows(), x.cols(), x.rs(), x.cs()};
}

template <class T>
bool have_same_bits(const dense<T>& x, const dense<T>& y) {
    return x.values.size() == y.values.size() &&
           (x.values.empty() ||
            std::memcmp(x.values.data(), y.values.data(), x.values.size() * sizeof(T)) == 0);
}

/// Hermitian, with a diagonal that dominates.
template <class T>
dense<T> random_definite(index_t n, random_source& random) {
    dense<T> a = mirrored(random_dense<T>(n, n, random), part::lower, true);
    for (index_t i = 0; i < n; ++i) a(i, i) += static_cast<detail::real_t<T>>(2 * n);
    return a;
}

/// With poison in the other triangle, and in the imaginary parts of the diagonal a value that is to be
/// ignored.
template <class T>
dense<T> only(part stored, const dense<T>& a) {
    return tabulate<T>(a.m, a.n, [&](index_t i, index_t j) -> T {
        if constexpr (detail::is_complex<T>)
            if (i == j) return {a(i, i).real(), 7};
        return in_part(stored, i, j) ? a(i, j) : poison<T>();
    });
}

template <class T>
struct factored {
    dense<T> a, tau;
    std::vector<index_t> pivots;
    index_t info = 0;

    bool operator==(const factored& other) const {
        return have_same_bits(a, other.a) && have_same_bits(tau, other.tau) && pivots == other.pivots &&
               info == other.info;
    }
};

struct circumstances {
    detail::config tuning;
    int threads = 1;
    layout place = {};

    detail::resources resources() const { return {&tuning, threads, 1, {.all_threads = threads > 1}}; }
};

/// Cholesky reads the `stored` triangle of a.
template <class T>
factored<T> factorise(factor_operation op, const dense<T>& a, const circumstances& how,
                      part stored = part::whole) {
    const index_t steps = std::min(a.m, a.n);
    const dense<T> given = stored == part::whole ? a : only(stored, a);
    const matrix<T> memory(given, how.place);
    const matrix<T> tau(dense<T>(op == factor_operation::geqrf ? steps : 0, 1));
    std::vector<index_t> pivots(op == factor_operation::getrf ? steps : 0, -1);
    const index_t info = detail::execute<T>(
        {.op = op, .a = view(memory), .exchanges = {pivots.data()}, .tau = tau.data(), .stored = stored},
        how.resources(), nullptr);
    EXPECT_TRUE(memory.gaps_intact() && tau.gaps_intact());
    const dense<T> after = memory.values();
    const auto other_triangle = [&](const dense<T>& x) {
        return tabulate<T>(a.m, a.n,
                           [&](index_t i, index_t j) { return in_part(stored, i, j) ? T{} : x(i, j); });
    };
    EXPECT_TRUE(have_same_bits(other_triangle(after), other_triangle(given)));
    return {after, tau.values(), pivots, info};
}

/// Calls body(circumstances) so many times, as effort allows. The kernels take turns, and most of the
/// thresholds are so low that a small matrix meets every branch of the recursions.
void for_many_circumstances(int count, random_source& random, const std::function<void(circumstances)>& body);

}  // namespace pentad::test
