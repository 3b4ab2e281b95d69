// The epilogue that a scenario asks for, and the check that it ran exactly once on each element.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "testsuite/loops/harness/scenario.hpp"
#include "testsuite/support/text.hpp"

namespace pentad::test {

template <class T>
class epilogue_probe {
public:
    explicit epilogue_probe(const scenario& s)
        : s_(s), row_bias_(bias(s.m, 1)), col_bias_(bias(s.n, 2)), seen_(s.m, s.n), visits_(s.m, s.n) {
        row_bias_.freeze();
        col_bias_.freeze();
        if (s.row_bias) hook_.row_bias = {row_bias_.data(), s.m};
        if (s.col_bias) hook_.col_bias = {col_bias_.data(), s.n};
        hook_.function = s.function;
        hook_.clamps = s.clamps;
        hook_.low = -0.75;
        hook_.high = 1.25;
        if (s.on_tile) hook_.on_tile = on_tile;
        hook_.state = this;
    }

    const detail::epilogue* hook() const { return &hook_; }

    /// Undoes the callback: checks what it did to `c`, and puts back the values that it was shown.
    std::string undo_callback(dense<T>& c) const {
        if (!s_.on_tile) return {};
        if (out_of_range_) return "the callback was given a tile outside C";
        for (index_t j = 0; j < c.n; ++j)
            for (index_t i = 0; i < c.m; ++i) {
                if (visits_(i, j) != 1)
                    return "the callback saw " + element_text(i, j) + " " + std::to_string(visits_(i, j)) +
                           " times";
                if (c(i, j) != mark(i, j))
                    return "what the callback wrote to " + element_text(i, j) + " was lost";
            }
        c = seen_;
        return {};
    }

    /// Applies the built-in part to the plain product. GELU is approximate, so where `actual` is close enough
    /// its value stands.
    void apply_builtin(dense<T>& plain, const dense<T>& actual) const {
        if constexpr (std::is_floating_point_v<T>)
            for (index_t j = 0; j < plain.n; ++j)
                for (index_t i = 0; i < plain.m; ++i) {
                    T x = plain(i, j);
                    if (s_.row_bias) x += row_bias_(i, 0);
                    if (s_.col_bias) x += col_bias_(j, 0);
                    const T tolerance =
                        4 * std::numeric_limits<T>::epsilon() * std::abs(x) + std::numeric_limits<T>::min();
                    if (s_.function == activation::relu && x < 0) x = 0;
                    if (s_.function == activation::gelu) x = gelu(x);
                    if (s_.clamps && !std::isnan(x)) x = std::clamp<T>(x, hook_.low, hook_.high);
                    const bool close = s_.function == activation::gelu
                                           ? std::abs(x - actual(i, j)) <= tolerance
                                           : x == actual(i, j);
                    plain(i, j) = close ? actual(i, j) : x;
                }
    }

private:
    static T gelu(T x) {
        if (std::isinf(x)) return std::max<T>(x, 0);
        return static_cast<T>(0.5 * x * std::erfc(-x * std::sqrt(0.5)));
    }

    static T mark(index_t i, index_t j) { return static_cast<T>(static_cast<float>(i + 1000 * j)); }

    static matrix<T> bias(index_t length, std::uint64_t seed) {
        random_source random(seed);
        return matrix<T>(random_dense<T>(length, 1, random));
    }

    static void on_tile(void* state, detail::strided<void> tile, index_t m, index_t n, index_t top,
                        index_t left) noexcept {
        auto& self = *static_cast<epilogue_probe*>(state);
        if (m < 1 || n < 1 || top < 0 || left < 0 || top + m > self.s_.m || left + n > self.s_.n) {
            self.out_of_range_ = true;
            return;
        }
        for (index_t j = 0; j < n; ++j)
            for (index_t i = 0; i < m; ++i) {
                ++self.visits_(top + i, left + j);
                self.seen_(top + i, left + j) =
                    std::exchange(*tile.as<T>().at(i, j), mark(top + i, left + j));
            }
    }

    const scenario& s_;
    matrix<T> row_bias_, col_bias_;
    dense<T> seen_;
    dense<int> visits_;
    std::atomic<bool> out_of_range_ = false;
    detail::epilogue hook_;
};

}  // namespace pentad::test
