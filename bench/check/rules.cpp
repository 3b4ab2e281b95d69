#include "bench/check/rules.hpp"

#include <algorithm>
#include <utility>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

using scalar = std::complex<double>;

std::vector<std::pair<scalar, scalar>> alphas_and_betas(const kernel_traits& kernel) {
    if (kernel.is_integer) return {{1, 0}};
    std::vector<scalar> values{1, -1, 0.71875};
    if (kernel.is_complex) values.insert(values.end(), {{0, 1}, {1, 0.5}, {-0.40625, 1.28125}});
    std::vector<std::pair<scalar, scalar>> pairs;
    for (const scalar alpha : values) {
        pairs.emplace_back(alpha, 0);
        for (const scalar beta : values) pairs.emplace_back(alpha, beta);
    }
    return pairs;
}

/// The calls to make at each edge size.
std::vector<tile_case> patterns_for(const kernel_traits& kernel) {
    const scalar alpha = kernel.is_integer ? 1 : scalar{0.71875, kernel.is_complex ? -1.15625 : 0};
    const scalar beta = kernel.is_integer ? 1 : scalar{-1.34375, kernel.is_complex ? 0.59375 : 0};

    std::vector<tile_case> all{{.tests = &rules::edges}};
    for (const index_t k : {1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 17, 31, 32, 33, 63, 64, 65, 127, 258, 512})
        all.push_back({.tests = &rules::depth, .panels = {.k = k}});
    all.push_back({.tests = &rules::depth, .panels = {.k = longest_k}});
    for (const auto& [each_alpha, each_beta] : alphas_and_betas(kernel))
        all.push_back({.tests = &rules::scalars, .alpha = each_alpha, .beta = each_beta});
    for (const scalar each : {scalar{1}, alpha})
        all.push_back(
            {.tests = &rules::beta_zero, .panels = {.values = contents::nan_in_c}, .alpha = each, .beta = 0});

    for (const auto& [of_a, of_b] : {std::pair{true, false}, {false, true}, {true, true}}) {
        if (kernel.is_complex)
            all.push_back({.tests = &rules::conjugation, .panels = {.conj_a = of_a, .conj_b = of_b}});
        if (!kernel.is_integer) continue;
        for (const contents values : {contents::random, contents::extremes})
            all.push_back({.tests = &rules::integers,
                           .panels = {.k = 19,
                                      .values = values,
                                      .unsigned_a = of_a,
                                      .unsigned_b = of_b,
                                      .a_zero = of_a ? -128 : 0,
                                      .b_zero = of_b ? 127 : 0}});
    }
    if (kernel.is_integer)
        all.push_back({.tests = &rules::integers, .panels = {.values = contents::extremes}});

    for (const placement place :
         {placement::tight, placement::before_guard, placement::after_guard, placement::far_apart})
        for (const scalar each : {scalar{1}, scalar{0}, beta})
            all.push_back({.tests = &rules::strides, .alpha = alpha, .beta = each, .place = place});
    if (kernel.is_integer) return all;

    for (const rule* rounding : {&rules::edge_rounding, &rules::order}) {
        if (rounding == &rules::order && !kernel.has_fixed_order) continue;
        all.push_back({.tests = rounding, .panels = {.k = 37}, .beta = 0});
        all.push_back({.tests = rounding, .panels = {.k = 37}});
        all.push_back({.tests = rounding, .panels = {.k = 37}, .alpha = alpha, .beta = beta});
    }
    // A complex Inf times a complex alpha is NaN even by the definition.
    if (kernel.is_complex) return all;
    all.push_back(
        {.tests = &rules::special_values, .panels = {.k = 3, .values = contents::infinity_times_zero}});
    all.push_back({.tests = &rules::flags, .panels = {.k = 3, .values = contents::infinities}});
    return all;
}

std::string describe(scalar x) {
    return x.imag() == 0 ? format("%g", x.real()) : format("%g%+gi", x.real(), x.imag());
}

}  // namespace

std::vector<tile_case> cases_for(const kernel_traits& kernel) {
    std::vector<std::pair<index_t, index_t>> sizes;
    for (index_t n = 1; n <= kernel.nr; ++n)
        for (index_t m = 1; m <= kernel.mr; ++m) sizes.emplace_back(m, n);
    std::ranges::sort(sizes, {},
                      [](const auto& size) { return std::pair{size.first * size.second, size.second}; });

    constexpr index_t long_k = 100;
    const auto is_extreme = [](index_t size, index_t limit) { return size == 1 || size >= limit - 1; };
    std::vector<tile_case> all;
    for (tile_case call : patterns_for(kernel))
        for (const auto& [m, n] : sizes) {
            if (call.panels.k > long_k && !(is_extreme(m, kernel.mr) && is_extreme(n, kernel.nr))) continue;
            call.m = m;
            call.n = n;
            all.push_back(call);
        }
    return all;
}

std::string describe(const tile_case& call) {
    const panel_case& panels = call.panels;
    std::string text = join("m = ", call.m, ", n = ", call.n, ", k = ", panels.k,
                            ", alpha = ", describe(call.alpha), ", beta = ", describe(call.beta));
    if (panels.conj_a) text += ", conj_a";
    if (panels.conj_b) text += ", conj_b";
    if (panels.unsigned_a) text += join(", unsigned A, a_zero = ", panels.a_zero);
    if (panels.unsigned_b) text += join(", unsigned B, b_zero = ", panels.b_zero);
    switch (panels.values) {
        case contents::random: break;
        case contents::nan_in_c: text += ", C filled with NaN"; break;
        case contents::infinities: text += ", A(0, 0) = B(0, 0) = Inf"; break;
        case contents::infinity_times_zero: text += ", A(0, 0) = Inf, B(0, 0) = 0"; break;
        case contents::extremes: text += ", only the least and greatest values"; break;
    }
    switch (call.place) {
        case placement::framed: break;
        case placement::tight: text += ", ldc = m"; break;
        case placement::before_guard: text += ", an unreadable page after each column of C"; break;
        case placement::after_guard: text += ", an unreadable page before each operand"; break;
        case placement::far_apart: text += ", C spanning more than 2^31 elements"; break;
    }
    return text;
}

}  // namespace pentad::bench
