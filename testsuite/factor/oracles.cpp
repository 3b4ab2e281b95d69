#include "testsuite/factor/oracles.hpp"

#include <numeric>

#include "testsuite/support/exact.hpp"

namespace pentad::test {
namespace {

using precise = std::complex<long double>;
using precise_vector = std::vector<precise>;

std::string fault_at(const char* what, index_t i, index_t j, const std::string& fault) {
    return what + (" (" + std::to_string(i)) + ", " + std::to_string(j) + ")" + fault;
}

/// An element of a factor is a sum, and then a product with a rounded reciprocal or root.
std::string judge_element(const exact_element& rebuilt, const wide_matrix& a, index_t i, index_t j) {
    constexpr index_t pivot_roundings = 4;
    return judge(rebuilt, a(i, j), error_bound(rebuilt, pivot_roundings, a), a.is_complex);
}

precise_vector column_of(const wide_matrix& a, index_t j) { return {&a(0, j), &a(0, j) + a.m}; }

long double norm_of(const precise_vector& x) {
    long double sum = 0;
    for (const precise& each : x) sum += each.real() * each.real() + each.imag() * each.imag();
    return std::sqrt(sum);
}

/// What one reflector of length m may do to the norm of a vector: a dot product, a norm, and a few roundings.
long double reflection_error(const wide_matrix& a) {
    return (a.is_complex ? 2 : 1) * (a.m + 8) * static_cast<long double>(a.epsilon);
}

}  // namespace

std::string check_lu(const wide_matrix& a, const wide_matrix& factors, const std::vector<index_t>& pivots) {
    std::vector<index_t> source(a.m);
    std::iota(source.begin(), source.end(), 0);
    const index_t steps = std::min(a.m, a.n);
    for (index_t i = 0; i < steps; ++i) {
        if (pivots[i] < i || pivots[i] >= a.m) return fault_at("pivot", i, pivots[i], " is out of range");
        std::swap(source[i], source[pivots[i]]);
    }
    // The search goes by |re| + |im|, which overstates a modulus by at most the root of 2.
    const double largest_multiplier = (a.is_complex ? std::sqrt(2.0) : 1) * (1 + 4 * a.epsilon);
    for (index_t j = 0; j < a.n; ++j) {
        for (index_t i = 0; i < a.m; ++i) {
            if (i > j && !(std::abs(factors(i, j)) <= largest_multiplier))
                return fault_at("multiplier", i, j, " is too large");
            exact_element rebuilt;
            for (index_t p = 0; p <= std::min(i, j); ++p)
                rebuilt.add_product(p == i ? 1 : factors(i, p), factors(p, j), a.is_complex);
            if (const std::string fault = judge_element(rebuilt, a, source[i], j); !fault.empty())
                return fault_at("L U", i, j, fault);
        }
    }
    return "";
}

std::string check_cholesky(const wide_matrix& a, const wide_matrix& l, index_t order) {
    for (index_t j = 0; j < order; ++j) {
        if (!(l(j, j).real() > 0) || l(j, j).imag() != 0) return fault_at("L", j, j, " is not positive");
        for (index_t i = j; i < order; ++i) {
            exact_element rebuilt;
            for (index_t p = 0; p <= j; ++p) rebuilt.add_product(l(i, p), std::conj(l(j, p)), a.is_complex);
            if (const std::string fault = judge_element(rebuilt, a, i, j); !fault.empty())
                return fault_at("L L*", i, j, fault);
        }
    }
    return "";
}

std::string check_qr(const wide_matrix& a, const wide_matrix& factors, const wide_matrix& tau) {
    const index_t steps = std::min(a.m, a.n);
    std::vector<precise_vector> vectors;
    for (index_t p = 0; p < steps; ++p) {
        precise_vector& v = vectors.emplace_back(column_of(factors, p));
        std::fill_n(v.begin(), p, 0);
        v[p] = 1;
        const precise scalar = tau(p, 0);
        if (!(std::abs(std::norm(scalar) * norm_of(v) * norm_of(v) - 2 * scalar.real()) <=
              4 * reflection_error(a)))
            return fault_at("the reflector at", p, p, " is not unitary");
        if (factors(p, p).imag() != 0) return fault_at("R", p, p, " is not real");
    }
    for (index_t j = 0; j < a.n; ++j) {
        precise_vector x = column_of(factors, j);
        const index_t reflectors = std::min(j + 1, steps);
        std::fill(x.begin() + reflectors, x.end(), 0);
        for (index_t p = reflectors - 1; p >= 0; --p) {
            const precise* v = vectors[p].data();
            precise weight = 0;
            for (index_t i = p; i < a.m; ++i) weight += std::conj(v[i]) * x[i];
            weight *= precise(tau(p, 0));
            for (index_t i = p; i < a.m; ++i) x[i] -= v[i] * weight;
        }
        for (index_t i = 0; i < a.m; ++i) x[i] -= precise(a(i, j));
        const long double bound =
            reflectors * (reflection_error(a) * norm_of(column_of(a, j)) + 4.0L * a.m * a.tiniest);
        if (!(norm_of(x) <= bound)) return fault_at("the column of Q R from", 0, j, " is too far from A's");
    }
    return "";
}

std::string check_solution(const wide_matrix& a, const wide_matrix& x, const wide_matrix& b,
                           bool least_squares) {
    const long double size_of_a = norm_of({a.values.begin(), a.values.end()});
    for (index_t j = 0; j < b.n; ++j) {
        precise_vector residual = column_of(b, j);
        for (index_t p = 0; p < a.n; ++p)
            for (index_t i = 0; i < a.m; ++i) residual[i] -= precise(a(i, p)) * precise(x(p, j));
        // The factorisation and two triangles each perturb A. The tests' matrices have little growth.
        long double bound =
            3 * reflection_error(a) * (size_of_a * norm_of(column_of(x, j)) + norm_of(column_of(b, j)));
        if (least_squares) {
            precise_vector projected(a.n);
            for (index_t p = 0; p < a.n; ++p)
                for (index_t i = 0; i < a.m; ++i) projected[p] += std::conj(precise(a(i, p))) * residual[i];
            residual = projected, bound *= size_of_a;
        }
        if (!(norm_of(residual) <= bound)) return fault_at("the residual from", 0, j, " is too large");
    }
    return "";
}

}  // namespace pentad::test
