#include "bench/measure/factor_calls.hpp"

#include <cstring>
#include <numeric>

#include "bench/random.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

using precise = std::complex<long double>;
using precise_vector = std::vector<precise>;

/// The rows x cols matrix of element(i, j), times z.
precise_vector times(index_t rows, const precise_vector& z,
                     const std::function<std::complex<double>(index_t, index_t)>& element) {
    precise_vector product(rows);
    for (index_t j = 0; j < std::ssize(z); ++j)
        for (index_t i = 0; i < rows; ++i) product[i] += precise(element(i, j)) * z[j];
    return product;
}

long double norm_of(const precise_vector& z) {
    return std::sqrt(std::accumulate(z.begin(), z.end(), 0.0L,
                                     [](long double sum, precise x) { return sum + std::norm(x); }));
}

long double relative_distance(precise_vector x, const precise_vector& from) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] -= from[i];
    return norm_of(x) / norm_of(from);
}

/// Element (i, j) of the matrix that the call was given, with its flag applied.
std::complex<double> given(const operands& x, index_t i, index_t j) {
    const shape& call = x.call;
    const bool is_mirrored = call.flag('u') == (i < j ? 'L' : 'U') && i != j;
    const auto value = is_mirrored || call.transposes() ? x.a(j, i) : x.a(i, j);
    return is_mirrored || call.conjugates() ? std::conj(value) : value;
}

/// How far the factors, times a random vector, are from the matrix times it.
long double error_of_factors(const operands& x) {
    const shape& call = x.call;
    const index_t steps = std::min(call.m, call.n);
    random_numbers random(5);
    precise_vector z(call.n);
    for (precise& each : z) each = random.signed_unit();
    precise_vector wanted = times(call.m, z, [&](index_t i, index_t j) { return given(x, i, j); });
    const auto upper = [&](index_t i, index_t j) {
        return i > j ? 0 : call.flag('u') == 'L' ? std::conj(x.c(j, i)) : x.c(i, j);
    };
    const precise_vector halfway = times(steps, z, upper);
    if (call.kind->name == "geqrf") return std::abs(norm_of(halfway) / norm_of(wanted) - 1);
    if (call.kind->name == "potrf")
        return relative_distance(
            times(call.m, halfway, [&](index_t i, index_t j) { return std::conj(upper(j, i)); }), wanted);
    // No pivot is zero, so a zero is the upper half of a 64-bit one.
    const auto* const words = x.b.data<std::int32_t>();
    for (index_t i = 0; i < steps; ++i) {
        const index_t row = words[words[1] == 0 ? 2 * i : i] - 1;
        if (row < 0 || row >= call.m) return INFINITY;
        std::swap(wanted[i], wanted[row]);
    }
    return relative_distance(
        times(call.m, halfway, [&](index_t i, index_t j) { return i > j    ? x.c(i, j)
                                                                  : i == j ? 1
                                                                           : 0; }),
        wanted);
}

long double error_of_solution(const operands& x, index_t j) {
    const index_t n = x.call.n;
    precise_vector solution(n);
    precise_vector wanted(n);
    for (index_t i = 0; i < n; ++i) solution[i] = x.c(i, n + j), wanted[i] = x.a(i, n + j);
    return relative_distance(times(n, solution, [&](index_t i, index_t p) { return given(x, i, p); }),
                             wanted);
}

timed_call bind_routine(const library& lapack, const operands& x, std::string_view name) {
    const shape& call = x.call;
    void* const function = lapack.find_fortran(join(element_prefixes[static_cast<int>(call.type)], name));
    const auto [m, n, k, ld, work_size] = std::array{&call.m, &call.n, &call.k, &x.c.size.ld, &x.b.size.rows};
    const auto [a, b, list, work, info] =
        std::array{x.c.data(), x.c.column(call.n), x.b.column(0), x.b.column(1), x.b.column(2)};
    const char* const flag = call.flags.c_str();
    const std::size_t one = 1;  // the hidden length of the flag
    if (name == "getrf") return bind_symbol(function, m, n, a, ld, list, info);
    if (name == "getrs") return bind_symbol(function, flag, n, k, a, ld, list, b, ld, info, one);
    if (name == "gesv") return bind_symbol(function, n, k, a, ld, list, b, ld, info);
    if (name == "potrf") return bind_symbol(function, flag, n, a, ld, info, one);
    if (name == "potrs" || name == "posv") return bind_symbol(function, flag, n, k, a, ld, b, ld, info, one);
    if (name == "geqrf") return bind_symbol(function, m, n, a, ld, list, work, work_size, info);
    return {};
}

}  // namespace

timed_call bind_factor_call(const library& lapack, const operands& x) {
    const std::string_view name = x.call.kind->name;
    const timed_call work = bind_routine(lapack, x, name);
    if (!work) return {};
    const auto restore_from = [&x](index_t j) {
        std::memcpy(x.c.column(j), x.a.column(j),
                    static_cast<char*>(x.a.column(x.a.size.cols)) - static_cast<char*>(x.a.column(j)));
    };
    std::memset(x.b.data(), 0, x.b.bytes());
    const bool is_given_factors = name.ends_with("trs");
    if (is_given_factors) {
        const timed_call factorise = bind_routine(lapack, x, name == "getrs" ? "getrf" : "potrf");
        if (!factorise) return {};
        restore_from(0), factorise();
    }
    return [=, first = is_given_factors ? x.call.n : 0] { restore_from(first), work(); };
}

std::string verify_factor_call(const operands& x, const timed_call& call) {
    call();
    if (const int info = *static_cast<const std::int32_t*>(x.b.column(2)); info != 0)
        return join("info is ", info);
    const long double error = x.call.k == 0
                                  ? error_of_factors(x)
                                  : std::max(error_of_solution(x, 0), error_of_solution(x, x.call.k - 1));
    // The matrices are well conditioned, so the error is that of the longest sum.
    const double bound = 8.0 * static_cast<double>(std::max(x.call.m, x.call.n) + 4) * x.c.epsilon();
    if (error <= bound) return {};
    return format("the %s off by %.3g, and %.3g is allowed", x.call.k == 0 ? "factors are" : "solution is",
                  static_cast<double>(error), bound);
}

}  // namespace pentad::bench
