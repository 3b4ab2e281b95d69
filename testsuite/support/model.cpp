#include "testsuite/support/model.hpp"

#include <algorithm>
#include <cmath>

#include "testsuite/support/text.hpp"

namespace pentad::test {
namespace {

using detail::is_complex;
using detail::real_t;

template <class T>
T scaled(T beta, T c) {
    if (beta == T{}) return {};
    if (beta == T{1}) return c;
    if constexpr (is_complex<T>) {
        const T partial = {beta.real() * c.real(), beta.real() * c.imag()};
        if (beta.imag() == 0) return partial;
        return {std::fma(-beta.imag(), c.imag(), partial.real()),
                std::fma(beta.imag(), c.real(), partial.imag())};
    } else {
        return beta * c;
    }
}

template <class T>
T folded(T alpha, T sum, T c) {
    if constexpr (is_complex<T>) {
        c = {std::fma(alpha.real(), sum.real(), c.real()), std::fma(alpha.real(), sum.imag(), c.imag())};
        if (alpha.imag() == 0) return c;
        return {std::fma(-alpha.imag(), sum.imag(), c.real()), std::fma(alpha.imag(), sum.real(), c.imag())};
    } else {
        return std::fma(alpha, sum, c);
    }
}

template <class T>
T block_sum(const T* a, index_t a_step, const T* b, index_t k, bool conj_a, bool conj_b) {
    if constexpr (is_complex<T>) {
        real_t<T> rr = 0, ii = 0, ri = 0, ir = 0;
        for (index_t p = 0; p < k; ++p) {
            const T x = a[p * a_step], y = b[p];
            rr = std::fma(x.real(), y.real(), rr);
            ii = std::fma(x.imag(), y.imag(), ii);
            ri = std::fma(x.real(), y.imag(), ri);
            ir = std::fma(x.imag(), y.real(), ir);
        }
        return {conj_a == conj_b ? rr - ii : rr + ii, (conj_b ? -ri : ri) + (conj_a ? -ir : ir)};
    } else {
        T sum = 0;
        for (index_t p = 0; p < k; ++p) sum = std::fma(a[p * a_step], b[p], sum);
        return sum;
    }
}

template <class T>
bool same_bits(T x, T y) {
    if constexpr (is_complex<T>) return same_bits(x.real(), y.real()) && same_bits(x.imag(), y.imag());
    else return x == y ? std::signbit(x) == std::signbit(y) : std::isnan(x) && std::isnan(y);
}

}  // namespace

template <class T>
dense<T> model_product(std::type_identity_t<T> alpha, const dense<T>& a, const dense<T>& b,
                       std::type_identity_t<T> beta, dense<T> c, index_t kc, bool conj_a, bool conj_b) {
    const index_t k = alpha == T{} ? 0 : a.n;
    for (index_t j = 0; j < c.n; ++j)
        for (index_t i = 0; i < c.m; ++i) {
            T value = scaled(beta, c(i, j));
            for (index_t p = 0; p < k; p += kc)
                value = folded(alpha, block_sum(&a(i, p), a.m, &b(p, j), std::min(kc, k - p), conj_a, conj_b),
                               value);
            c(i, j) = value;
        }
    return c;
}

template <class T>
std::string check_same_bits(const dense<T>& expected, const dense<T>& actual) {
    if (expected.m != actual.m || expected.n != actual.n) return "the extents differ";
    for (index_t j = 0; j < actual.n; ++j)
        for (index_t i = 0; i < actual.m; ++i)
            if (!same_bits(expected(i, j), actual(i, j)))
                return element_text(i, j) + " is " + number_text(actual(i, j)) + ", not " +
                       number_text(expected(i, j));
    return {};
}

template dense<float> model_product(float, const dense<float>&, const dense<float>&, float, dense<float>,
                                    index_t, bool, bool);
template dense<double> model_product(double, const dense<double>&, const dense<double>&, double,
                                     dense<double>, index_t, bool, bool);
template dense<cfloat> model_product(cfloat, const dense<cfloat>&, const dense<cfloat>&, cfloat,
                                     dense<cfloat>, index_t, bool, bool);
template dense<cdouble> model_product(cdouble, const dense<cdouble>&, const dense<cdouble>&, cdouble,
                                      dense<cdouble>, index_t, bool, bool);

template std::string check_same_bits(const dense<float>&, const dense<float>&);
template std::string check_same_bits(const dense<double>&, const dense<double>&);
template std::string check_same_bits(const dense<cfloat>&, const dense<cfloat>&);
template std::string check_same_bits(const dense<cdouble>&, const dense<cdouble>&);
template std::string check_same_bits(const dense<std::int32_t>&, const dense<std::int32_t>&);

}  // namespace pentad::test
