// Checks results against double-double arithmetic, within the error bounds of docs/guarantees.md.
// Each check returns an empty string, or names the first wrong element. Call them in round-to-nearest.
//
// Pass operands as the operation sees them, using transposed(), conjugated(), mirrored() and widened().
// A NaN or Inf must appear exactly where the definition puts one.
#pragma once

#include <initializer_list>

#include "testsuite/support/dense.hpp"

namespace pentad::test {

struct check_options {
    part updated = part::whole;      // the rest of C must keep its value
    bool real_diagonal = false;      // herk, her2k
    bool directed_rounding = false;  // the result was not rounded to nearest, which doubles the bound
};

/// What an error bound needs to know of an element type.
struct precision {
    bool is_complex;
    double epsilon, tiniest;
};

template <class T>
inline constexpr precision precision_of = {detail::is_complex<T>,
                                           std::numeric_limits<detail::real_t<T>>::epsilon(),
                                           std::numeric_limits<detail::real_t<T>>::denorm_min()};

/// The checks work on the widest type, which holds every other exactly.
struct wide_matrix : dense<cdouble>, precision {
    template <class T>
    wide_matrix(const dense<T>& from)  // NOLINT(google-explicit-constructor)
        : dense(from.m, from.n), precision(precision_of<T>) {
        const T* source = from.values.data();
        cdouble* target = values.data();
        for (index_t i = 0; i < m * n; ++i) target[i] = source[i];
    }
};

struct product_term {
    cdouble alpha;
    wide_matrix a, b;
};

/// after = the sum of each alpha A B, plus beta before. Two terms make syr2k or her2k.
std::string check_products(std::initializer_list<product_term> terms, cdouble beta, const wide_matrix& before,
                           const wide_matrix& after, const check_options& options = {});

/// after = alpha A B + beta before.
std::string check_product(cdouble alpha, const wide_matrix& a, const wide_matrix& b, cdouble beta,
                          const wide_matrix& before, const wide_matrix& after,
                          const check_options& options = {});

/// Only `stored` of t is read, and not its diagonal if that is a unit one.
struct triangle {
    wide_matrix t;
    part stored;
    bool unit_diagonal = false;
    bool on_left = false;
};

/// after = alpha before T, or alpha T before.
std::string check_trmm(cdouble alpha, const triangle& factor, const wide_matrix& before,
                       const wide_matrix& after, const check_options& options = {});

/// after T = alpha before, or T after = alpha before, judged by the residual. T must be finite.
std::string check_trsm(cdouble alpha, const triangle& factor, const wide_matrix& before,
                       const wide_matrix& after, const check_options& options = {});

/// A matrix of bytes as integers, less its zero point.
template <class Byte>
dense<std::int64_t> centred(const dense<Byte>& a, std::int64_t zero_point) {
    return tabulate<std::int64_t>(a.m, a.n, [&](index_t i, index_t j) { return a(i, j) - zero_point; });
}

/// C + A B in 64 bits, then reduced modulo 2^32.
dense<std::int32_t> integer_product(const dense<std::int64_t>& a, const dense<std::int64_t>& b,
                                    dense<std::int32_t> c);

}  // namespace pentad::test
