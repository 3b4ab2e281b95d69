// The thin tiles for bytes: A is read where it lies, once from memory, in any of its three layouts.
//
// Integer sums are exact in any order, so each layout takes the one that suits it. All leave a block of raw
// sums on the stack, which meets the zero points on its way to C.
#pragma once

#include "kernels/generic/grouped/thin_columns.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct thin_tiles {
    using args = thin_args<std::int32_t>;

    /// Vectors run along k, and are summed across at the end.
    static void by_rows(const args& t) noexcept {
        const columns b(t);
        const strided<const std::byte> a = t.a.as<const std::byte>();
        row_block block = {.rs = a.rs, .whole = t.k / line_bytes * line_bytes, .k = t.k, .flips = b.flips()};
        alignas(line_bytes) word raw[(columns::most + 1) * block_rows];
        for (index_t i = 0; i < t.m; i += block_rows) {
            block.first = a.at(i, 0), block.rows = smaller<index_t>(block_rows, t.m - i);
            for (index_t row = 0; block.whole < t.k && row < block.rows; ++row)
                __builtin_memcpy(block.tails[row], a.at(i + row, block.whole), t.k - block.whole);
            for_few_columns(b.count(), [&]<int Cols>(index_t j) PENTAD_INLINE_LAMBDA {
                add_dots<Cols>(block, b.from(j), raw + j * block_rows, j == 0);
            });
            b.fold(raw, block_rows, i, block.rows);
        }
    }

    /// A few columns of A at a time, top to bottom, are gathered into groups in registers. The sums wait in
    /// L1.
    static void by_columns(const args& t) noexcept {
        constexpr index_t room = 4096;
        static_assert(room / (columns::most + 1) >= bytes);
        const columns b(t);
        const index_t count = b.count();
        const index_t most_rows = room / count / bytes * bytes;
        alignas(line_bytes) word raw[room];
        for (index_t i = 0; i < t.m; i += most_rows) {
            const index_t rows = smaller(most_rows, t.m - i);
            const index_t ld = rounded_up(rows, bytes);
            // The last vector overlaps the one before it, unless there is none.
            const index_t last = t.m < bytes ? 0 : rows - bytes;
            __builtin_memset(raw, 0, ld * count * sizeof(word));
            add_columns(t, b, {i, last, ld}, raw);
            for (index_t at = 0; at < ld * count; at += bytes) put_rows_in_order(raw + at);
            b.fold(raw, ld, i, ld - bytes);
            b.fold(raw + 2 * (ld - bytes) - last, ld, i + ld - bytes, rows - (ld - bytes));
        }
    }

    /// As the microkernel, but with only the columns that there are, and on bytes that are not yet widened.
    static void by_panels(const args& t) noexcept {
        const columns b(t);
        const auto* panel = static_cast<const std::byte*>(t.a.data);
        alignas(line_bytes) word raw[(columns::most + 1) * mr];
        for (index_t i = 0; i < t.m; i += mr, panel += t.a.rs) {
            for_few_columns(b.count(), [&]<int Cols>(index_t j) PENTAD_INLINE_LAMBDA {
                add_panel<Cols>(panel, t.k, b.from(j), raw + j * mr);
            });
            b.fold(raw, mr, i, smaller<index_t>(mr, t.m - i));
        }
    }

private:
    using format = grouped_format<Dot>;
    using columns = thin_columns<Dot>;
    using reader = typename columns::reader;
    using factor = typename format::factor;
    using words = typename format::words;
    using word = std::uint32_t;
    using reg = typename format::reg;
    static constexpr int mr = format::mr;
    static constexpr int lanes = format::lanes;
    static constexpr int bytes = format::base::bytes;
    static constexpr int registers = format::base::registers;
    static constexpr int block_rows = 16;

    PENTAD_INLINE static factor factor_of_a(reg x) {
        return format::template factor_of<format::a_is_unsigned>(x);
    }

    PENTAD_INLINE static void for_few_columns(index_t count, const auto& tile) {
        for (index_t j = 0, cols = 0; j < count; j += cols) {
            cols = next_tile_cols(count - j, 4);
            if (cols == 1) tile.template operator()<1>(j);
            if (cols == 2) tile.template operator()<2>(j);
            if (cols == 3) tile.template operator()<3>(j);
            if (cols == 4) tile.template operator()<4>(j);
        }
    }

    struct row_block {
        const std::byte* first = nullptr;
        index_t rows = 0;
        index_t rs, whole, k;
        reg flips;
        /// The rest of each row, which is less than a line. What follows it meets B's zeros.
        std::byte tails[block_rows][line_bytes] = {};
    };

    template <int Cols>
    [[gnu::noinline]] static void add_dots(const row_block& block, reader b, word* raw, bool prefetches) {
        constexpr int rows = registers == 16 && Cols > 2 ? 2 : 4;
        const reg flips = block.flips;
        const index_t whole = block.whole;
        const index_t ahead = prefetches ? (Cols > 2 ? block_rows : rows) * block.rs : 0;
        for (index_t i = 0; i < block.rows; i += rows) {
            auto sums = tile<words, rows, Cols>::zero();
            const auto add_line = [&](const auto& line_of, index_t p) PENTAD_INLINE_LAMBDA {
                PENTAD_UNROLL
                for (int at = 0; at < line_bytes; at += bytes) {
                    factor x[rows];
                    PENTAD_UNROLL
                    for (int r = 0; r < rows; ++r) x[r] = factor_of_a(read_as<reg>(line_of(r) + at) ^ flips);
                    add_products(sums, x, [&](int j) PENTAD_INLINE_LAMBDA { return b.vector_at(j, p + at); });
                }
            };
            const std::byte* row[rows];  // missing rows repeat the last
            PENTAD_UNROLL
            for (int r = 0; r < rows; ++r) row[r] = block.first + smaller(i + r, block.rows - 1) * block.rs;
            for (index_t p = 0; p < whole; p = opaque(p + line_bytes)) {
                PENTAD_UNROLL
                for (int r = 0; r < rows; ++r) prefetch_to_l2(row[r] + p + ahead);
                add_line([&](int r) PENTAD_INLINE_LAMBDA { return row[r] + p; }, p);
            }
            if (whole < block.k)
                add_line([&](int r) PENTAD_INLINE_LAMBDA { return block.tails[i + r]; }, whole);

            PENTAD_UNROLL
            for (int j = 0; j < Cols; ++j) {
                const auto& x = sums.col[j].v;
                const auto totals = add_four_vectors(x[0], x[1], x[rows - 2], x[rows - 1]);
                write_to(raw + j * block_rows + i, pick<0, rows>(totals, totals));
            }
        }
    }

    template <int MV, int Cols>
    PENTAD_INLINE static void add_products(tile<words, MV, Cols>& sums, const factor (&x)[MV],
                                           const auto& b_of) {
        PENTAD_UNROLL
        for (int j = 0; j < Cols; ++j) {
            const factor y = b_of(j);
            PENTAD_UNROLL
            for (int i = 0; i < MV; ++i) sums.col[j].v[i] = format::add_product(sums.col[j].v[i], x[i], y);
            sums.col[j].keep();
        }
    }

    template <int Cols>
    [[gnu::noinline]] static void add_panel(const std::byte* a, index_t k, reader b, word* raw) {
        constexpr int ahead_bytes = 2048;
        auto sums = tile<words, Dot::vectors, Cols>::zero();
        for (index_t p = 0; p < k; p = opaque(p + 4), a += 4 * index_t{mr}) {
            factor x[Dot::vectors];
            PENTAD_UNROLL
            for (int i = 0; i < Dot::vectors; ++i) {
                if (i * bytes % line_bytes == 0) prefetch(a + ahead_bytes + i * bytes);
                x[i] = factor_of_a(read_as<reg>(a + i * bytes));
            }
            add_products(sums, x, [&](int j) PENTAD_INLINE_LAMBDA { return b.word_at(j, p); });
        }
        PENTAD_UNROLL
        for (int j = 0; j < Cols; ++j) sums.col[j].store(raw + j * mr);
    }

    /// Rows of A from `first` on, as vectors. The sums' columns are `ld` apart.
    struct row_range {
        index_t first, last_vector, ld;
    };

    [[gnu::noinline]] static void add_columns(const args& t, const columns& b, row_range rows, word* raw) {
        constexpr int steps = registers / 8 / format::planes;  // whose factors fill half the registers
        constexpr int columns_ahead = 16;
        const strided<const std::byte> a = t.a.as<const std::byte>().from(rows.first, 0);
        const index_t count = b.count();
        const index_t ahead = columns_ahead * a.cs;
        const reg flips = b.flips();
        std::byte short_columns[4 * steps][bytes] = {};
        for (index_t p = 0; p < t.k; p += index_t{4} * steps) {
            const std::byte* source[4 * steps];  // missing columns repeat the last, and meet zeros
            PENTAD_UNROLL
            for (int q = 0; q < 4 * steps; ++q) source[q] = a.at(0, smaller(p + q, t.k - 1));
            for (int q = 0; t.m < bytes && q < 4 * steps; ++q)
                source[q] = static_cast<const std::byte*>(__builtin_memcpy(short_columns[q], source[q], t.m));

            for (index_t i = 0; i < rows.ld; i += bytes) {
                const index_t at = smaller(i, rows.last_vector);
                factor x[steps][4];
                PENTAD_UNROLL
                for (int step = 0; step < steps; ++step) {
                    vec<std::uint8_t, bytes> four[4];
                    PENTAD_UNROLL
                    for (int q = 0; q < 4; ++q) {
                        __builtin_memcpy(&four[q], source[4 * step + q] + at, bytes);
                        prefetch(source[4 * step + q] + at + ahead);
                    }
                    interleave(four);
                    PENTAD_UNROLL
                    for (int q = 0; q < 4; ++q) x[step][q] = factor_of_a(reg(four[q]) ^ flips);
                }
                reader from = b.from(0);
                word* waiting = raw + i;
                for (index_t j = 0; j < count; ++j, from.first += from.stride, waiting += rows.ld) {
                    tile<words, 4, 1> sums = {column<words, 4>::load(waiting)};
                    PENTAD_UNROLL
                    for (int step = 0; step < steps; ++step)
                        add_products(sums, x[step],
                                     [&](int) PENTAD_INLINE_LAMBDA { return from.word_at(0, p + 4 * step); });
                    sums.col[0].store(waiting);
                }
            }
        }
    }

    /// Bytes are interleaved within segments, so each of four vectors has four rows of every sixteen.
    PENTAD_INLINE static void put_rows_in_order(word* sums) {
        constexpr int segments = bytes / 16;
        vec<word, 4> fours[4][segments];
        __builtin_memcpy(fours, sums, sizeof fours);
        PENTAD_UNROLL
        for (int i = 0; i < 4 * segments; ++i) write_to(sums + index_t{4} * i, fours[i % 4][i / 4]);
    }
};

}  // namespace
}  // namespace pentad::kernels
