#include "testsuite/support/model.hpp"

#include <algorithm>
#include <cmath>

#include "testsuite/support/text.hpp"

namespace pentad::test {
namespace {

using detail::is_complex;
using detail::real_t;

template <class T>
T scaled(T beta, const T& c) {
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
T block_sum(const model_block<T>& block, const T* a, const T* b) {
    if constexpr (is_complex<T>) {
        real_t<T> rr = 0, ii = 0, ri = 0, ir = 0;
        for (index_t p = 0; p < block.k; ++p) {
            const T x = a[p * block.a_step], y = b[p * block.b_step];
            rr = std::fma(x.real(), y.real(), rr);
            ii = std::fma(x.imag(), y.imag(), ii);
            ri = std::fma(x.real(), y.imag(), ri);
            ir = std::fma(x.imag(), y.real(), ir);
        }
        return {block.conj_a == block.conj_b ? rr - ii : rr + ii,
                (block.conj_b ? -ri : ri) + (block.conj_a ? -ir : ir)};
    } else {
        T sum = 0;
        for (index_t p = 0; p < block.k; ++p) sum = std::fma(a[p * block.a_step], b[p * block.b_step], sum);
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
void model_block<T>::update(const T* a, const T* b, T* c) const {
    *c = folded(alpha, block_sum(*this, a, b), scaled(beta, *c));
}

template <class T>
dense<T> model_product(std::type_identity_t<T> alpha, const dense<T>& a, const dense<T>& b,
                       std::type_identity_t<T> beta, dense<T> c, index_t kc, bool conj_a, bool conj_b) {
    if (alpha == T{} || a.n == 0 || c.values.empty()) {
        for (T& value : c.values) value = scaled(beta, value);
        return c;
    }
    for (index_t p = 0; p < a.n; p += kc) {
        const model_block<T> block = {std::min(kc, a.n - p), a.m,    1,     alpha,
                                      p == 0 ? beta : T{1},  conj_a, conj_b};
        for (index_t j = 0; j < c.n; ++j)
            for (index_t i = 0; i < c.m; ++i) block.update(&a(i, p), &b(p, j), &c(i, j));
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

template struct model_block<float>;
template struct model_block<double>;
template struct model_block<cfloat>;
template struct model_block<cdouble>;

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
