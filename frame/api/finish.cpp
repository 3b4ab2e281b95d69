#include "frame/api/finish.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pentad::detail {
namespace {

template <class T>
const T* from(std::span<const T> values, index_t first) {
    return values.empty() ? nullptr : values.data() + first;
}

/// For the tile whose first element is C(row, col).
template <class T>
pointwise<T> pointwise_of(const pentad::epilogue<T>& steps, index_t row, index_t col) {
    return {from(steps.row_bias, row), from(steps.bias, col),           steps.activation,
            clamps(steps.clamp),       static_cast<T>(steps.clamp.low), static_cast<T>(steps.clamp.high)};
}

template <class T>
void finish_in_place(void* state, strided<T> tile, index_t m, index_t n, index_t row, index_t col) noexcept {
    const auto& self = *static_cast<const finisher<T>*>(state);
    const pentad::epilogue<T>& steps = *self.c.steps;
    if (is_complex<T> && !(steps.row_bias.empty() && steps.bias.empty())) {
        for (index_t j = 0; j < n; ++j) {
            for (index_t i = 0; i < m; ++i) {
                if (!steps.row_bias.empty()) *tile.at(i, j) += steps.row_bias.data()[row + i];
                if (!steps.bias.empty()) *tile.at(i, j) += steps.bias.data()[col + j];
            }
        }
    }
    self.guard->call(steps, {tile.data, m, n, tile.rs, tile.cs}, row, col);
}

/// A tile of sums and the part of C that it belongs to, turned if need be so that C runs down the columns.
template <class Out>
struct turned_tile {
    strided<const std::int32_t> sums;
    strided<Out> c;
    index_t m, n;
    bool is_turned;

    turned_tile(strided<const std::int32_t> given, const matrix_view<Out>& block)
        : sums(given),
          c{block.data, block.row_stride, block.col_stride},
          m(block.rows),
          n(block.cols),
          is_turned(block.row_stride != 1 && block.col_stride == 1) {
        if (!is_turned) return;
        sums = sums.transposed();
        c = c.transposed();
        std::swap(m, n);
    }
};

/// A loop that the compiler may vectorise, with a version of its own for contiguous elements.
template <class From, class To, class Step>
[[gnu::always_inline]] inline void for_each_pair(index_t count, From* x, index_t x_stride, To* y,
                                                 index_t y_stride, const Step& step) {
    if (x_stride == 1 && y_stride == 1) {
#pragma omp simd
        for (index_t i = 0; i < count; ++i) step(x[i], y[i]);
    } else {
        for (index_t i = 0; i < count; ++i) step(x[i * x_stride], y[i * y_stride]);
    }
}

std::int32_t saturated(double x) {
    return static_cast<std::int32_t>(std::clamp<double>(x, INT32_MIN, INT32_MAX));
}

// The arithmetic is unsigned, so that it wraps as the sums do.
void finish_integers(const finisher<std::int32_t>& self, const pentad::epilogue<std::int32_t>& steps,
                     const turned_tile<std::int32_t>& tile, index_t row, index_t col) {
    const auto alpha = static_cast<std::uint32_t>(self.alpha);
    const auto beta = static_cast<std::uint32_t>(self.beta);
    const std::int32_t* down = tile.is_turned ? from(steps.bias, col) : from(steps.row_bias, row);
    const std::int32_t* across = tile.is_turned ? from(steps.row_bias, row) : from(steps.bias, col);
    const std::int32_t high = saturated(std::floor(steps.clamp.high));
    const std::int32_t low =
        std::max(saturated(std::ceil(steps.clamp.low)), steps.activation == relu ? 0 : INT32_MIN);
    for (index_t j = 0; j < tile.n; ++j) {
        std::int32_t* c = tile.c.at(0, j);
        const auto with = [&](const std::int32_t* x, index_t stride, const auto& value) {
            for_each_pair(tile.m, x, stride, c, tile.c.rs, [&](std::uint32_t in, std::int32_t& out) {
                out = static_cast<std::int32_t>(value(in, out));
            });
        };
        const auto added = static_cast<std::uint32_t>(across != nullptr ? across[j] : 0);
        if (beta == 0) {
            with(tile.sums.at(0, j), tile.sums.rs,
                 [=](auto sum, auto& /*unread*/) { return alpha * sum + added; });
        } else {
            with(tile.sums.at(0, j), tile.sums.rs,
                 [=](auto sum, auto old) { return alpha * sum + beta * old + added; });
        }
        if (down != nullptr) with(down, 1, [](auto bias, auto old) { return bias + old; });
        if (low != INT32_MIN || high != INT32_MAX) {
            with(c, tile.c.rs, [=](auto /*same*/, auto x) { return std::min(std::max(x, low), high); });
        }
    }
}

/// How a column of floats is read from, and written to, a C of floats or bytes.
template <class Stored>
struct conversion {
    float zero_point, step;

    float load(Stored x) const {
        if constexpr (std::is_same_v<Stored, float>) return x;
        return (static_cast<float>(x) - zero_point) * step;
    }

    Stored store(float x) const {
        if constexpr (std::is_same_v<Stored, float>) {
            return x;
        } else {
            // At this magnitude floats are whole numbers, so adding it rounds. Its sign says which way zero
            // is.
            const float rounder = std::copysign(0x1.8p23F, x);
            constexpr float lowest = std::numeric_limits<Stored>::min();
            constexpr float highest = std::numeric_limits<Stored>::max();
            const float rounded = ((x / step + rounder) - rounder) + zero_point;
            return static_cast<Stored>(std::min(std::max(lowest, rounded), highest));
        }
    }
};

/// The floats of one block stay in L1 between their conversion, the vector epilogue and their store.
constexpr index_t block_rows = 64;
constexpr index_t block_cols = 32;

template <class Stored, class Out>
void finish_block(const finisher<Out>& self, const pentad::epilogue<float>& steps,
                  const turned_tile<Stored>& tile, index_t row, index_t col) {
    const conversion<Stored> convert = {static_cast<float>(self.c.view.zero_point), steps.output_scale};
    const float* down = tile.is_turned ? from(steps.scale, col) : from(steps.row_scale, row);
    const float* across = tile.is_turned ? from(steps.row_scale, row) : from(steps.scale, col);
    const float alpha = self.alpha;
    const float beta = self.beta;

    alignas(64) std::array<float, block_rows * block_cols> floats;
    for (index_t j = 0; j < tile.n; ++j) {
        float* x = &floats[static_cast<std::size_t>(j * block_rows)];
        const float scale = across != nullptr ? across[j] : 1;
        const float factor = down != nullptr ? 1 : scale;
        for_each_pair(tile.m, tile.sums.at(0, j), tile.sums.rs, x, 1,
                      [=](std::int32_t sum, float& out) { out = static_cast<float>(sum) * alpha * factor; });
        // The two scales meet first, so that the bits do not depend on which way the tile is turned.
        if (down != nullptr)
            for_each_pair(tile.m, down, 1, x, 1, [=](float s, float& out) { out *= s * scale; });
        if (beta == 0) continue;
        for_each_pair(tile.m, tile.c.at(0, j), tile.c.rs, x, 1,
                      [=](Stored old, float& out) { out += beta * convert.load(old); });
    }

    pointwise<float> builtin = pointwise_of(steps, row, col);
    if (tile.is_turned) std::swap(builtin.row_bias, builtin.col_bias);
    self.tuning->template get<float>().companion->slots->finish(builtin, floats.data(), block_rows, tile.m,
                                                                tile.n);
    const matrix_view<float> block = col_major(floats.data(), tile.m, tile.n, block_rows);
    self.guard->call(steps, tile.is_turned ? transposed(block) : block, row, col);

    for (index_t j = 0; j < tile.n; ++j) {
        for_each_pair(tile.m, &block(0, j), 1, tile.c.at(0, j), tile.c.rs,
                      [=](float x, Stored& out) { out = convert.store(x); });
    }
}

template <class Stored, class Out>
void finish_floats(const finisher<Out>& self, const pentad::epilogue<float>& steps,
                   strided<const std::int32_t> sums, index_t m, index_t n, index_t row, index_t col) {
    const matrix_view<Stored> c = view_cast<Stored>(self.c.view).block(row, col, m, n);
    const bool is_turned = turned_tile<Stored>(sums, c).is_turned;
    const index_t height = is_turned ? block_cols : block_rows;
    const index_t width = is_turned ? block_rows : block_cols;
    for (index_t j = 0; j < n; j += width) {
        for (index_t i = 0; i < m; i += height) {
            const auto block = c.block(i, j, std::min(height, m - i), std::min(width, n - j));
            finish_block<Stored>(self, steps, {sums.from(i, j), block}, row + i, col + j);
        }
    }
}

template <class Out>
void finish_sums(void* state, strided<std::int32_t> tile, index_t m, index_t n, index_t row,
                 index_t col) noexcept {
    const auto& self = *static_cast<const finisher<Out>*>(state);
    const pentad::epilogue<scalar_t<Out>> no_steps;
    const auto& steps = self.c.steps != nullptr ? *self.c.steps : no_steps;
    const strided<const std::int32_t> sums = {tile.data, tile.rs, tile.cs};
    if constexpr (std::is_same_v<Out, std::int32_t>) {
        const matrix_view<Out> c = self.c.view.block(row, col, m, n);
        finish_integers(self, steps, {sums, c}, row, col);
        self.guard->call(steps, c, row, col);
    } else if constexpr (std::is_same_v<Out, float>) {
        finish_floats<float>(self, steps, sums, m, n, row, col);
    } else if (self.c.is_unsigned) {
        finish_floats<std::uint8_t>(self, steps, sums, m, n, row, col);
    } else {
        finish_floats<std::int8_t>(self, steps, sums, m, n, row, col);
    }
}

}  // namespace

template <class Out>
epilogue<Out> finisher<Out>::in_place() noexcept {
    epilogue<Out> made = {.state = this};
    if constexpr (!is_complex<Out>) made.builtin = pointwise_of(*c.steps, 0, 0);
    if (is_complex<Out> || c.steps->on_tile) made.on_tile = finish_in_place<Out>;
    return made;
}

template <class Out>
epilogue<std::int32_t> finisher<Out>::from_integer_sums() noexcept {
    return {.on_tile = finish_sums<Out>, .state = this};
}

template epilogue<float> finisher<float>::in_place() noexcept;
template epilogue<double> finisher<double>::in_place() noexcept;
template epilogue<cfloat> finisher<cfloat>::in_place() noexcept;
template epilogue<cdouble> finisher<cdouble>::in_place() noexcept;
template epilogue<std::int32_t> finisher<std::int32_t>::from_integer_sums() noexcept;
template epilogue<std::int32_t> finisher<float>::from_integer_sums() noexcept;
template epilogue<std::int32_t> finisher<int8>::from_integer_sums() noexcept;

}  // namespace pentad::detail
