// The operands of one full tile, and what their product should be.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include <pentad/float16.hpp>

#include "bench/check/rules.hpp"
#include "bench/random.hpp"
#include "kernels/elements.hpp"

namespace pentad::bench {

template <class T>
class tile_data {
public:
    using sum = detail::sum_t<T>;
    using real = detail::real_t<sum>;
    using exact = std::conditional_t<detail::is_complex<T>, std::complex<long double>, long double>;

    tile_data(index_t mr, index_t nr, const panel_case& panels) : panels_(panels), mr_(mr), nr_(nr) {
        random_numbers random(1);
        for (index_t i = 0; i < mr * panels.k; ++i) a_.push_back(draw<T>(random));
        for (index_t i = 0; i < nr * panels.k; ++i) b_.push_back(draw<T>(random));
        for (index_t i = 0; i < mr * nr; ++i) c_.push_back(draw<sum>(random));
        if constexpr (std::is_floating_point_v<sum>) {
            const T infinity = narrow<T>(std::numeric_limits<double>::infinity());
            if (panels.values == contents::infinities) a_[0] = b_[0] = infinity;
            if (panels.values == contents::infinity_times_zero) a_[0] = infinity, b_[0] = T{};
        }
        for (index_t j = 0; j < nr; ++j)
            for (index_t i = 0; i < mr; ++i) totals_.push_back(total_at(i, j));
    }

    const panel_case& panels() const { return panels_; }
    T a(index_t i, index_t p) const { return a_[p * mr_ + i]; }
    T b(index_t j, index_t p) const { return b_[p * nr_ + j]; }
    sum c(index_t i, index_t j) const {
        const real nan = std::numeric_limits<real>::quiet_NaN();
        return panels_.values == contents::nan_in_c ? sum{nan} : c_[i + j * mr_];
    }

    exact expected(const tile_case& call, index_t i, index_t j) const {
        const exact product = narrow<exact>(call.alpha) * totals_[i + j * mr_].value;
        return call.beta == 0.0 ? product : product + narrow<exact>(call.beta) * widen(c(i, j));
    }

    /// Whether any order of summation could give `result`.
    bool is_close(sum result, const tile_case& call, index_t i, index_t j) const {
        const exact wanted = expected(call, i, j);
        if constexpr (std::is_floating_point_v<sum>) {
            if (std::isnan(wanted)) return std::isnan(result);
            if (std::isinf(wanted)) return result == wanted;
        }
        // Epsilon is two roundings, which covers the two real products in each part of a complex one.
        const long double unit = std::numeric_limits<real>::epsilon();
        const long double scale = std::abs(call.alpha) * totals_[i + j * mr_].magnitude +
                                  std::abs(call.beta) * std::abs(widen(c_[i + j * mr_]));
        return std::abs(widen(result) - wanted) <= 2 * static_cast<long double>(panels_.k + 4) * unit * scale;
    }

    /// The result in the contract's order of operations.
    sum in_order(const tile_case& call, index_t i, index_t j) const {
        const auto chain = [&](auto part_of_a, auto part_of_b) {
            real total = 0;
            for (index_t p = 0; p < panels_.k; ++p)
                total = std::fma(part_of_a(widen(a(i, p))), part_of_b(widen(b(j, p))), total);
            return total;
        };
        const auto re = [](exact x) { return static_cast<real>(std::real(x)); };
        const auto im = [](exact x) { return static_cast<real>(std::imag(x)); };
        const sum alpha = narrow<sum>(call.alpha);
        const sum beta = narrow<sum>(call.beta);
        if constexpr (detail::is_complex<T>) {
            const sum product{chain(re, re) - chain(im, im), chain(re, im) + chain(im, re)};
            return multiply_add(alpha, product, multiply_add(beta, c(i, j), {}));
        } else {
            return std::fma(alpha, chain(re, re), beta * c(i, j));
        }
    }

    template <class To>
    static To narrow(std::complex<double> x) {
        if constexpr (std::is_same_v<To, bfloat16>)
            return {static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(narrow<float>(x)) >> 16U)};
        else if constexpr (std::is_same_v<To, float16>) return to_float16(narrow<float>(x));
        else if constexpr (std::is_arithmetic_v<To>) return static_cast<To>(x.real());
        else return static_cast<To>(x);
    }

    template <class From>
    static exact widen(From x) {
        if constexpr (std::is_same_v<From, bfloat16>)
            return std::bit_cast<float>(static_cast<std::uint32_t>(x.bits) << 16U);
        else if constexpr (std::is_same_v<From, float16>) return from_float16(x);
        else return static_cast<exact>(x);
    }

private:
    struct total {
        exact value = 0;
        long double magnitude = 0;
    };

    static sum multiply_add(sum x, sum y, sum z) {
        return {std::fma(-x.imag(), y.imag(), std::fma(x.real(), y.real(), z.real())),
                std::fma(x.imag(), y.real(), std::fma(x.real(), y.imag(), z.imag()))};
    }

    template <class To>
    To draw(random_numbers& random) const {
        const std::complex<double> x{random.signed_unit(), random.signed_unit()};
        if (std::is_integral_v<To> && panels_.values == contents::extremes)
            return narrow<To>(x.real() < 0 ? -128 : 127);
        if (std::is_integral_v<To>) return narrow<To>(std::floor(128 * x.real()));
        // Among positive numbers, an infinity raises no flag.
        return narrow<To>(panels_.values == contents::infinities ? 1 + std::abs(x) : x);
    }

    total total_at(index_t i, index_t j) const {
        total result;
        for (index_t p = 0; p < panels_.k; ++p) {
            exact x = widen(a(i, p)) - widen(panels_.a_zero);
            exact y = widen(b(j, p)) - widen(panels_.b_zero);
            if constexpr (detail::is_complex<T>) {
                if (panels_.conj_a) x = std::conj(x);
                if (panels_.conj_b) y = std::conj(y);
            }
            const exact term = x * y;
            result.value += term;
            result.magnitude += std::abs(std::real(term)) + std::abs(std::imag(term));
        }
        return result;
    }

    panel_case panels_;
    index_t mr_, nr_;
    std::vector<T> a_, b_;
    std::vector<sum> c_;
    std::vector<total> totals_;
};

}  // namespace pentad::bench
