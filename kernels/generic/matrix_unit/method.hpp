// gemm on a matrix unit, for int8 and bfloat16. tiles.hpp says what a `Unit` provides.
//
// A tile of sums is stored with its groups' side contiguous. So in the microkernel A is the groups, and its
// sums can go straight to C. In the thin tile A is the rows, which need no packing, and its sums are
// transposed.
#pragma once

#include "kernels/generic/grouped/zero_points.hpp"
#include "kernels/generic/matrix_unit/pack.hpp"
#include "kernels/generic/pointwise.hpp"

namespace pentad::kernels {
namespace {

template <class Unit, class T>
struct on_unit {
    using sum = sum_t<T>;
    using packer = tile_packer<Unit, T>;
    static constexpr int side = packer::width;
    static constexpr int most_thin_cols = 2 * side;

    static void enter(unit_state& found) {
        static constexpr tile_config all_whole = [] {
            tile_config shapes;
            for (int i = 0; i < 8; ++i) shapes.row_bytes[i] = tile_row_bytes, shapes.rows[i] = tile_side;
            return shapes;
        }();
        enter_unit<Unit>(all_whole, found);
    }

    static void run(const tile_args<sum>& t, const auxinfo_t& next) {
        t.n > tile_side ? multiply_panels<2>(t, next) : multiply_panels<1>(t, next);
    }

    static void thin(const thin_args<sum>& t) noexcept {
        if constexpr (!integer) {
            multiply_in_place<tile_types::bf16>(t);
        } else if (t.a_is_unsigned) {
            t.b_is_unsigned ? multiply_in_place<tile_types::u8_u8>(t)
                            : multiply_in_place<tile_types::u8_s8>(t);
        } else {
            t.b_is_unsigned ? multiply_in_place<tile_types::s8_u8>(t)
                            : multiply_in_place<tile_types::s8_s8>(t);
        }
    }

    static void fold_apart(const fold_args<sum>& f) {
        if constexpr (integer) {
            fold_integers<base>(f);
        } else if (takes_sums_as_they_are(f.alpha, f.beta) && f.top <= -f.n && f.bottom >= f.m) {
            copy_columns<base>(f.c, f.ldc, f.sums, f.ld, f.m, f.n);
        } else {
            fold<base>(f);
        }
    }

private:
    using base = typename Unit::dot::isa;
    static constexpr bool integer = packer::integer;
    using word = std::conditional_t<integer, std::uint32_t, float>;
    static constexpr int run_length = packer::format.group;

    /// Storing sums as they are keeps a -0, which an FMA with +0 would not. So an edge does the same.
    PENTAD_INLINE static bool takes_sums_as_they_are(sum alpha, sum beta) {
        return is_one(static_cast<float>(alpha)) && are_zero(beta);
    }

    static void fold_floats(float* c, index_t ldc, const float* sums, index_t m, index_t n, float alpha,
                            float beta) {
        fold_apart({c, ldc, sums, side, m, n, -n, m, alpha, beta});
    }

    template <int RowTiles>
    PENTAD_INLINE static void multiply_panels(const tile_args<sum>& t, const auxinfo_t& next) {
        using square = tile_square<Unit, RowTiles, 2>;
        constexpr index_t run_bytes = 2 * tile_bytes;
        const auto* a = reinterpret_cast<const std::byte*>(t.a);
        const auto* b = reinterpret_cast<const std::byte*>(t.b);
        const auto* c_next = static_cast<const sum*>(next.c_next);
        index_t columns_to_fetch = next.n_next;
        // A few columns leave time for little but reading A. Otherwise only a new panel of B is far away.
        const bool fetches = RowTiles == 1 || next.b_next != t.b;
        const std::byte* far = RowTiles == 1 ? a + 2 * run_bytes : static_cast<const std::byte*>(next.b_next);

        square::zero();
        for (index_t p = 0; p < t.k; p += run_length, a += run_bytes, b += run_bytes, far += run_bytes) {
            square::template add<integer ? tile_types::s8_s8 : tile_types::bf16>(
                {b, tile_row_bytes, tile_bytes}, {a, index_t{2} * tile_row_bytes, tile_row_bytes});
            for (int i = 0; i < 2 && columns_to_fetch > 0; ++i, --columns_to_fetch, c_next += next.ldc_next)
                prefetch_run<side * sizeof(sum)>(c_next);
            if (!fetches) continue;
            PENTAD_UNROLL
            for (int at = 0; at < run_bytes; at += line_bytes) prefetch_to_l2(far + at);
        }

        bool goes_straight =
            t.m == side && t.n == index_t{RowTiles} * tile_side && takes_sums_as_they_are(t.alpha, t.beta);
        if constexpr (integer) goes_straight = goes_straight && t.a_zero == 0 && t.b_zero == 0;
        if (goes_straight) return square::store(t.c, t.ldc);
        alignas(line_bytes) word sums[side * side];
        square::store(sums, side);
        if constexpr (integer) {
            fold_raw_sums<base>(
                t.c, t.ldc, t.beta != 0,
                {sums, side, t.m, t.n, reinterpret_cast<const word*>(a), reinterpret_cast<const word*>(b)},
                {static_cast<word>(t.a_zero), static_cast<word>(t.b_zero), static_cast<word>(t.k)});
        } else {
            fold_floats(t.c, t.ldc, sums, t.m, t.n, t.alpha, t.beta);
        }
    }

    /// Up to `side` rows of A, over a stretch of k.
    struct block_of_a {
        strided<const T> corner;
        index_t rows, k;
        bool prefetches;
    };

    template <tile_types Types>
    static void multiply_in_place(const thin_args<sum>& t) {
        const index_t b_stride = bytes_of_panel(packer::format, tile_side, t.k);
        const index_t cols = t.n + (integer && t.b_zero != 0 ? 1 : 0);  // with the ones
        const index_t kc = integer ? t.k : t.kc;
        [[maybe_unused]] word b_sums[most_thin_cols];
        for (index_t j = 0; integer && j < t.n; ++j)
            b_sums[j] = read_as<word>(t.b + (j / tile_side + 1) * b_stride - (tile_side - j % tile_side) * 4);

        alignas(line_bytes) word sums[side * (most_thin_cols + tile_side)];
        for (index_t i = 0; i < t.m; i += side) {
            for (index_t p = 0; p < t.k; p += kc) {
                block_of_a a = {t.a.template as<const T>().from(i, p), smaller<index_t>(side, t.m - i),
                                smaller(kc, t.k - p), true};
                for (index_t j = 0; j < cols; j += side, a.prefetches = false) {
                    const tile_pair b = {t.b + j / tile_side * b_stride + p * tile_side * index_t{sizeof(T)},
                                         tile_row_bytes, b_stride};
                    cols - j > tile_side ? multiply_block<Types, 2>(a, b, sums + j * side)
                                         : multiply_block<Types, 1>(a, b, sums + j * side);
                }
                if constexpr (integer) {
                    fold_raw_sums<base>(
                        t.c + i, t.ldc, t.beta != 0, {sums, side, a.rows, t.n, sums + t.n * side, b_sums},
                        {static_cast<word>(t.a_zero), static_cast<word>(t.b_zero), static_cast<word>(t.k)});
                } else {
                    fold_floats(t.c + i, t.ldc, sums, a.rows, t.n, t.alpha, p == 0 ? t.beta : 1);
                }
            }
        }
    }

    /// Leaves the sums as columns that are `side` apart.
    template <tile_types Types, int GroupTiles>
    [[gnu::noinline]] static void multiply_block(const block_of_a& a, tile_pair b, word* sums) {
        using square = tile_square<Unit, 2, GroupTiles>;
        constexpr int cols = GroupTiles * tile_side;
        const index_t stride = a.corner.rs * index_t{sizeof(T)};
        square::zero();
        for (index_t p = 0; p < a.k; p += run_length, b.first += tile_bytes) {
            const auto* const rows = reinterpret_cast<const std::byte*>(a.corner.data + p);
            if (a.rows == side && p + run_length <= a.k) {
                square::template add<Types>({rows, stride, tile_side * stride}, b);
                for (index_t i = side; a.prefetches && i < index_t{2} * side; ++i)
                    prefetch_to_l2(rows + i * stride);
                continue;
            }
            // A tile would read past the edge of A.
            alignas(line_bytes) std::byte padded[side][tile_row_bytes] = {};
            for (index_t i = 0; i < a.rows; ++i)
                __builtin_memcpy(padded[i], rows + i * stride,
                                 smaller<index_t>(run_length, a.k - p) * sizeof(T));
            square::template add<Types>({padded[0], tile_row_bytes, tile_bytes}, b);
        }
        alignas(line_bytes) float by_rows[side * cols];
        square::store(by_rows, cols);
        transposer<base, float, false>::run(reinterpret_cast<float*>(sums), side, by_rows, cols, side, cols);
    }
};

/// The blocksizes and costs are from a trial on Sapphire Rapids.
template <class Unit, class T>
constexpr typed_method<sum_t<T>> make_unit_method(const char* name) {
    using K = on_unit<Unit, T>;
    using packer = typename K::packer;
    return make_method<T, T, sum_t<T>>({.name = name,
                                        .needs = Unit::needs,
                                        .mr = K::side,
                                        .nr = K::side,
                                        .lanes = tile_side,
                                        .a = {packer::format, &packer::as_groups},
                                        .b = {packer::format, &packer::as_rows},
                                        .thin = {packer::format, &packer::as_thin_groups, K::most_thin_cols},
                                        .order = packer::integer ? sum_order::exact : sum_order::own,
                                        .macs_per_cycle = tile_side * packer::format.group,
                                        .entry_cycles = 500,
                                        .least_cols = tile_side,
                                        .blocks = {.mc = 512, .kc = 2048 / sizeof(T)},
                                        .enter = &K::enter,
                                        .leave = &leave_unit<Unit>},
                                       {.run = &K::run, .fold = &K::fold_apart, .thin_by_rows = &K::thin});
}

}  // namespace
}  // namespace pentad::kernels
