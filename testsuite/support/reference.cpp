#include "testsuite/support/reference.hpp"

#include <algorithm>
#include <cmath>

#include "testsuite/support/exact.hpp"
#include "testsuite/support/text.hpp"

namespace pentad::test {

/// In any order of summation, fused or not, a real term meets at most k + 2 roundings. A complex one meets
/// twice as many, as each real part has 2 k products.
double error_bound(const exact_element& x, index_t extra_roundings, const precision& type,
                   const check_options& options) {
    const auto roundings = static_cast<double>((x.terms + 2 + extra_roundings) * (type.is_complex ? 2 : 1));
    const double unit = options.directed_rounding ? type.epsilon : type.epsilon / 2;
    return roundings * unit / (1 - roundings * unit) * x.magnitude + 2 * roundings * (x.gain * type.tiniest);
}

std::string judge(const exact_element& exact, cdouble actual, double bound, bool is_complex) {
    const cdouble expected = is_complex ? exact.value() : exact.re.value();
    bool right = false;
    if (is_finite(expected))
        right = exact.re.distance_to(actual.real()) <= bound &&
                (!is_complex || exact.im.distance_to(actual.imag()) <= bound);
    else right = is_complex ? !is_finite(actual) : is_same_value(expected.real(), actual.real());
    if (right) return {};
    return " is " + number_text(actual) + ", not " + number_text(expected) + " within " + number_text(bound);
}

namespace {

/// Element (i, j) of X T or T X, without the terms that the triangle lacks.
exact_element triangle_product(const triangle& factor, const wide_matrix& x, index_t i, index_t j) {
    exact_element sum;
    for (index_t p = 0; p < factor.t.m; ++p) {
        const index_t row = factor.on_left ? i : p, col = factor.on_left ? p : j;
        if (!in_part(factor.stored, row, col)) continue;
        const cdouble element = factor.on_left ? x(p, j) : x(i, p);
        if (row == col && factor.unit_diagonal) sum.add(element);
        else sum.add_product(element, factor.t(row, col), x.is_complex);
    }
    return sum;
}

template <class Check>
std::string first_fault(const wide_matrix& result, const Check& check) {
    for (index_t j = 0; j < result.n; ++j)
        for (index_t i = 0; i < result.m; ++i)
            if (const std::string fault = check(i, j); !fault.empty()) return element_text(i, j) + fault;
    return {};
}

}  // namespace

std::string check_products(std::initializer_list<product_term> terms, cdouble beta, const wide_matrix& before,
                           const wide_matrix& after, const check_options& options) {
    return first_fault(after, [&](index_t i, index_t j) -> std::string {
        const cdouble old = before(i, j), actual = after(i, j);
        if (!in_part(options.updated, i, j)) {
            const bool kept =
                is_same_value(old.real(), actual.real()) && is_same_value(old.imag(), actual.imag());
            return kept ? "" : " is outside the triangle, but changed";
        }
        const bool is_real = options.real_diagonal && i == j;
        if (is_real && actual.imag() != 0) return " is on the diagonal, but is " + number_text(actual);
        exact_element exact;
        exact.add_scaled(beta, is_real ? old.real() : old);
        for (const product_term& term : terms) {
            if (term.alpha == 0.0) continue;
            exact_element sum;
            for (index_t p = 0; p < term.a.n; ++p)
                sum.add_product(term.a(i, p), term.b(p, j), after.is_complex);
            if (term.a.n > 0) exact.add_scaled(term.alpha, sum);
        }
        const double bound = error_bound(exact, static_cast<index_t>(terms.size()) - 1, after, options);
        return judge(exact, actual, bound, after.is_complex && !is_real);
    });
}

std::string check_product(cdouble alpha, const wide_matrix& a, const wide_matrix& b, cdouble beta,
                          const wide_matrix& before, const wide_matrix& after, const check_options& options) {
    return check_products({{alpha, a, b}}, beta, before, after, options);
}

std::string check_trmm(cdouble alpha, const triangle& factor, const wide_matrix& before,
                       const wide_matrix& after, const check_options& options) {
    return first_fault(after, [&](index_t i, index_t j) {
        exact_element exact;
        if (alpha != 0.0) exact.add_scaled(alpha, triangle_product(factor, before, i, j));
        return judge(exact, after(i, j), error_bound(exact, 2, after, options), after.is_complex);
    });
}

std::string check_trsm(cdouble alpha, const triangle& factor, const wide_matrix& before,
                       const wide_matrix& after, const check_options& options) {
    // A complex pivot is scaled, inverted and multiplied by.
    constexpr index_t division_roundings = 4;
    return first_fault(after, [&](index_t i, index_t j) -> std::string {
        const cdouble actual = after(i, j);
        if (alpha == 0.0) return actual == 0.0 ? "" : " is " + number_text(actual) + ", though alpha is 0";

        // An unknown is finite exactly when its right-hand side and the unknowns before it are.
        const index_t own = factor.on_left ? i : j;
        bool sources_finite = is_finite(before(i, j));
        for (index_t p = 0; p < factor.t.m; ++p)
            if (p != own && (factor.on_left ? in_part(factor.stored, i, p) : in_part(factor.stored, p, j)))
                sources_finite = sources_finite && is_finite(factor.on_left ? after(p, j) : after(i, p));
        if (sources_finite != is_finite(actual))
            return " is " + number_text(actual) +
                   (sources_finite ? ", from finite values" : ", hiding a NaN or Inf");
        if (!sources_finite) return {};

        exact_element residual = triangle_product(factor, after, i, j);
        residual.add_scaled(-alpha, before(i, j));
        if (!factor.unit_diagonal) residual.gain += norm1(factor.t(own, own));
        const double bound = error_bound(residual, division_roundings, after, options);
        const std::string fault = judge(residual, 0, bound, after.is_complex);
        return fault.empty() ? fault
                             : " is " + number_text(actual) + ", with a residual of " +
                                   number_text(residual.value()) + " that exceeds " + number_text(bound);
    });
}

dense<std::int32_t> integer_product(const dense<std::int64_t>& a, const dense<std::int64_t>& b,
                                    dense<std::int32_t> c) {
    for (index_t j = 0; j < c.n; ++j)
        for (index_t i = 0; i < c.m; ++i) {
            std::int64_t sum = c(i, j);
            for (index_t p = 0; p < a.n; ++p) sum += a(i, p) * b(p, j);
            c(i, j) = static_cast<std::int32_t>(sum);
        }
    return c;
}

}  // namespace pentad::test
