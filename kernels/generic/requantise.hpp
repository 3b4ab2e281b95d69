// Takes finished integer sums through the epilogue and into a C of int32, floats or bytes.
#pragma once

#include "kernels/generic/copy.hpp"
#include "kernels/generic/pointwise.hpp"

namespace pentad::kernels {
namespace {

template <class Isa>
class requantiser {
public:
    static void run(const finish_args& f) {
        if (f.steps.offsets.data != nullptr) return fold_with_offsets(f);
        if (f.c.type == type_of<std::int32_t>) return in_blocks<std::int32_t>(f);
        if (f.c.type == type_of<float>) return in_blocks<float>(f);
        f.c.is_unsigned ? in_blocks<std::uint8_t>(f) : in_blocks<std::int8_t>(f);
    }

private:
    static constexpr int lanes = Isa::bytes / 4;
    /// The floats of one block stay in L1 between their conversion, the epilogue and their store.
    static constexpr index_t block_rows = 64, block_cols = 32;

    /// Part of the tile, turned if need be so that C runs down the columns. The sums always do.
    template <class Stored>
    struct block {
        strided<const std::int32_t> sums;
        strided<Stored> c;
        index_t m, n;
        index_t row, col;  // of its corner, in the caller's C
        bool is_turned;

        template <class T>
        PENTAD_INLINE const T* down(const epilogue_vector& by_row, const epilogue_vector& by_col) const {
            return is_turned ? by_col.from<T>(col) : by_row.from<T>(row);
        }
        template <class T>
        PENTAD_INLINE const T* across(const epilogue_vector& by_row, const epilogue_vector& by_col) const {
            return is_turned ? by_row.from<T>(row) : by_col.from<T>(col);
        }

        /// Calls step(lanes, i) for whole vectors of a column of C, and then for single elements.
        template <class Step>
        PENTAD_INLINE void down_a_column(Step step) const {
            index_t i = 0;
            for (const index_t whole = c.rs == 1 ? m : 0; i + lanes <= whole; i += lanes)
                step(std::integral_constant<int, lanes>{}, i);
            for (; i < m; ++i) step(std::integral_constant<int, 1>{}, i);
        }
    };

    template <class Stored>
    static void in_blocks(const finish_args& f) {
        strided<const std::int32_t> sums = f.tile.as<const std::int32_t>();
        strided<Stored> c = f.c.as<Stored>().from(f.row, f.col);
        const bool turns = runs_along_rows(c, f.m);
        if (turns) sums = sums.transposed(), c = c.transposed();
        const index_t m = turns ? f.n : f.m;
        const index_t n = turns ? f.m : f.n;

        alignas(line_bytes) float buffer[block_rows * block_cols];
        for (index_t j = 0; j < n; j += block_cols) {
            for (index_t i = 0; i < m; i += block_rows) {
                block<Stored> part{sums.from(i, j),
                                   c.from(i, j),
                                   smaller(block_rows, m - i),
                                   smaller(block_cols, n - j),
                                   f.row + (turns ? j : i),
                                   f.col + (turns ? i : j),
                                   turns};
                if (sums.rs != 1) {
                    copy_untyped<Isa, float>(buffer, block_rows, part.sums.untyped(), part.m, part.n);
                    part.sums = {reinterpret_cast<const std::int32_t*>(buffer), 1, block_rows};
                }
                finish_block(f, part, buffer);
            }
        }
    }

    PENTAD_INLINE static std::int32_t saturated(double x) {
        return static_cast<std::int32_t>(__builtin_fmin(__builtin_fmax(x, INT32_MIN), INT32_MAX));
    }

    /// The arithmetic is unsigned, so that it wraps as the sums do.
    static void finish_block(const finish_args& f, const block<std::int32_t>& x, float* /*buffer*/) {
        using word = std::uint32_t;
        const epilogue& steps = f.steps;
        const word alpha = f.alpha.as<word>();
        const word beta = f.beta.as<word>();
        const word* const down = x.template down<word>(steps.row_bias, steps.col_bias);
        const word* const across = x.template across<word>(steps.row_bias, steps.col_bias);
        const std::int32_t high = steps.clamps ? saturated(__builtin_floor(steps.high)) : INT32_MAX;
        std::int32_t low = steps.clamps ? saturated(__builtin_ceil(steps.low)) : INT32_MIN;
        if (steps.function == activation::relu && low < 0) low = 0;

        for (index_t j = 0; j < x.n; ++j) {
            const word added = across != nullptr ? across[j] : 0;
            x.down_a_column([&](auto width, index_t i) PENTAD_INLINE_LAMBDA {
                using words = vec<word, decltype(width)::value>;
                using integers = vec<std::int32_t, decltype(width)::value>;
                words total = read_as<words>(x.sums.at(0, j) + i) * alpha + added;
                if (beta != 0) total += read_as<words>(x.c.at(i, j)) * beta;
                if (down != nullptr) total += read_as<words>(down + i);
                auto value = __builtin_bit_cast(integers, total);
                value = value < low ? integers{} + low : value;
                value = value > high ? integers{} + high : value;
                __builtin_memcpy(x.c.at(i, j), &value, sizeof value);
            });
        }
        if (steps.on_tile == nullptr) return;
        const strided<void> c{x.c.data, x.c.rs, x.c.cs};
        x.is_turned ? steps.on_tile(steps.state, c.transposed(), x.n, x.m, x.row, x.col)
                    : steps.on_tile(steps.state, c, x.m, x.n, x.row, x.col);
    }

    template <class Stored>
    static void finish_block(const finish_args& f, const block<Stored>& x, float* floats) {
        const float* const down = x.template down<float>(f.steps.row_scale, f.steps.col_scale);
        const float* const across = x.template across<float>(f.steps.row_scale, f.steps.col_scale);
        const float alpha = f.alpha.as<float>();
        const float beta = f.beta.as<float>();
        const bool reads_c = !f.beta.is_zero;
        const conversion<Stored> convert{static_cast<float>(f.c.zero_point), f.steps.output_scale};

        for (index_t j = 0; j < x.n; ++j) {
            const float scale = across != nullptr ? across[j] : 1;
            x.down_a_column([&](auto width, index_t i) PENTAD_INLINE_LAMBDA {
                constexpr int count = decltype(width)::value;
                using reg = vec<float, count>;
                reg value =
                    __builtin_convertvector(read_as<vec<std::int32_t, count>>(x.sums.at(0, j) + i), reg) *
                    alpha;
                // The two scales meet first, so that the bits do not depend on which way the block is turned.
                value = down != nullptr ? value * (read_as<reg>(down + i) * scale) : value * scale;
                if (reads_c) value += beta * convert.template load<count>(x.c.at(i, j));
                __builtin_memcpy(floats + i + j * block_rows, &value, sizeof value);
            });
        }

        const strided<void> tile{floats, 1, block_rows};
        const bool c_is_row_major = f.c.rs != 1 && f.c.cs == 1;
        f.finish_floats({f.steps, x.is_turned ? tile.transposed() : tile, x.is_turned ? x.n : x.m,
                         x.is_turned ? x.m : x.n, x.row, x.col, f.c, f.alpha, f.beta, nullptr,
                         c_is_row_major});

        for (index_t j = 0; j < x.n; ++j) {
            x.down_a_column([&](auto width, index_t i) PENTAD_INLINE_LAMBDA {
                convert.store(x.c.at(i, j),
                              read_as<vec<float, decltype(width)::value>>(floats + i + j * block_rows));
            });
        }
    }

    /// How floats are read from, and written to, a C of floats or bytes. Compilers vectorise a change of
    /// width only by halves.
    template <class Stored>
    struct conversion {
        float zero_point, step;

        template <int Lanes>
        PENTAD_INLINE vec<float, Lanes> load(const Stored* from) const {
            const auto stored = read_as<vec<Stored, Lanes>>(from);
            if constexpr (sizeof(Stored) == 1) {
                const auto halves = __builtin_convertvector(stored, vec<std::int16_t, Lanes>);
                const auto words = __builtin_convertvector(halves, vec<std::int32_t, Lanes>);
                return (__builtin_convertvector(words, vec<float, Lanes>) - zero_point) * step;
            } else {
                return stored;
            }
        }

        template <class Reg>
        PENTAD_INLINE void store(Stored* to, Reg x) const {
            if constexpr (sizeof(Stored) == 1) {
                constexpr int count = lanes_of<Reg>;
                using words = vec<std::uint32_t, count>;
                constexpr float lowest = std::is_unsigned_v<Stored> ? 0 : -128;
                // At this magnitude floats are whole numbers, so adding it rounds. Its sign says which way
                // zero is.
                const auto rounder =
                    __builtin_bit_cast(Reg, (__builtin_bit_cast(words, x) & 0x80000000U) |
                                                __builtin_bit_cast(std::uint32_t, 0x1.8p23F));
                Reg steps = (x / step + rounder) - rounder;
                // Only an infinity makes a NaN here, as in an infinite scale times a sum of zero.
                steps = (steps == steps ? steps : Reg{}) + zero_point;  // NOLINT(misc-redundant-expression)
                steps = steps < lowest ? Reg{} + lowest : steps;
                steps = steps > lowest + 255 ? Reg{} + (lowest + 255) : steps;
                const auto whole = __builtin_convertvector(steps, vec<std::int32_t, count>);
                const auto halves = __builtin_convertvector(whole, vec<std::int16_t, count>);
                const auto bytes = __builtin_convertvector(halves, vec<Stored, count>);
                __builtin_memcpy(to, &bytes, sizeof bytes);
            } else {
                __builtin_memcpy(to, &x, sizeof x);
            }
        }
    };

    static void fold_with_offsets(const finish_args& f) {
        const strided<const std::int32_t> sums = f.tile.as<const std::int32_t>();
        const strided<std::int32_t> c = f.c.as<std::int32_t>().from(f.row, f.col);
        const strided<const std::int32_t> offsets = f.steps.offsets.from(f.row, f.col);
        const double alpha = f.alpha.as<float>();
        const double beta = f.beta.as<float>();
        const bool reads_c = !f.beta.is_zero;
        const bool wraps = f.alpha.is_one && (f.beta.is_zero || f.beta.is_one);
        for (index_t j = 0; j < f.n; ++j) {
            for (index_t i = 0; i < f.m; ++i) {
                const index_t old = reads_c ? *c.at(i, j) : 0;
                *c.at(i, j) =
                    wraps ? static_cast<std::int32_t>(old + *sums.at(i, j) + *offsets.at(i, j))
                          : saturated(__builtin_round(alpha * *sums.at(i, j) +
                                                      beta * static_cast<double>(old) + *offsets.at(i, j)));
            }
        }
    }
};

/// Integer sums are moved as if they were floats.
template <class Isa>
inline constexpr typed_sum_kernels<std::int32_t> integer_sum_kernels{
    {.lanes = Isa::bytes / 4, .copy = &copy_untyped<Isa, float>, .finish = &requantiser<Isa>::run}};

}  // namespace
}  // namespace pentad::kernels
