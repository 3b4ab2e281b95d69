// The thin tiles for bytes: A is read where it lies, once from memory, in any of its three layouts.
//
// Integer sums are exact in any order, so each layout takes the one that suits it. All leave a block of raw
// sums, which meets the zero points on its way to C.
#pragma once

#include "kernels/generic/grouped/thin_columns.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct thin_tiles {
    using args = thin_args<std::int32_t>;

    /// Vectors run along k, and are summed across at the end. Memory delivers most to a few long streams, so
    /// the rows of a tile come from separate parts of A.
    static void by_rows(const args& t) noexcept {
        const columns b(t);
        const index_t count = b.count();
        const index_t part = (t.m + streams - 1) / streams;
        const stream_ahead in_stream(t.k, t.a.rs);
        row_block block = {.rs = t.a.rs, .whole = t.k / bytes * bytes, .k = t.k, .flips = b.flips()};
        alignas(line_bytes) word raw[(columns::most + 1) * block_rows];
        for (index_t first = 0; first < part; first += run_rows) {
            block.count = smaller<index_t>(run_rows, part - first);
            for (index_t s = 0; s < streams; ++s) {
                for (index_t i = 0; i < block.count; ++i) {
                    const std::byte* const row =
                        t.a.as<const std::byte>().at(smaller(s * part + first + i, t.m - 1), 0);
                    block.rows[i][s] = row;
                    if (block.whole < t.k)
                        __builtin_memcpy(block.tails[i][s], row + block.whole, t.k - block.whole);
                }
            }
            // A single pass over the block fetches as it goes. Of several, the last fetches the next block.
            for_few_columns(count, [&]<int Cols>(index_t j) PENTAD_INLINE_LAMBDA {
                const index_t rows_ahead = j + Cols < count ? 0 : run_rows * block.rs;
                add_dots<Cols>(block, b.from(j), raw + j * block_rows,
                               Cols == count ? in_stream : stream_ahead(rows_ahead));
            });
            for (index_t s = 0; s < streams && s * part + first < t.m; ++s)
                b.fold(raw + s * run_rows, block_rows, s * part + first,
                       smaller(block.count, t.m - s * part - first));
        }
    }

    /// A few columns of A at a time, top to bottom, are gathered into groups in registers. The sums pause in
    /// a buffer.
    static void by_columns(const args& t) noexcept {
        const columns b(t);
        const index_t ld = rounded_up(t.m, bytes);
        // The last vector overlaps the one before it, unless there is none.
        const index_t last = t.m < bytes ? 0 : t.m - bytes;
        auto* const raw = reinterpret_cast<word*>(t.paused);
        __builtin_memset(raw, 0, ld * b.count() * sizeof(word));
        add_columns(t, b, {last, ld}, raw);
        for (index_t at = 0; at < ld * b.count(); at += bytes) put_rows_in_order(raw + at);
        b.fold(raw, ld, 0, ld - bytes);
        b.fold(raw + 2 * (ld - bytes) - last, ld, ld - bytes, t.m - (ld - bytes));
    }

    /// As the microkernel, but with only the columns that there are, and on bytes that are not yet widened.
    /// The registers that this leaves are spent on more streams.
    static void by_panels(const args& t) noexcept {
        const columns b(t);
        if (b.count() == 1) return sweep_panels<1>(t, b);
        b.count() == 2 ? sweep_panels<2>(t, b) : sweep_panels<4>(t, b);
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
    static constexpr int streams = 4;
    static constexpr int run_rows = 4;  // of each stream, in one block
    static constexpr int block_rows = streams * run_rows;
    static constexpr int bytes_ahead = 1024;

    PENTAD_INLINE static factor factor_of_a(reg x) {
        return format::template factor_of<format::a_is_unsigned>(x);
    }

    /// Calls tile<Cols>(first) until all the columns are covered.
    PENTAD_INLINE static void for_few_columns(index_t count, const auto& tile) {
        for (index_t j = 0, cols = 0; j < count; j += cols) {
            cols = next_tile_cols(count - j, 4);
            if (cols == 1) tile.template operator()<1>(j);
            if (cols == 2) tile.template operator()<2>(j);
            if (cols == 3) tile.template operator()<3>(j);
            if (cols == 4) tile.template operator()<4>(j);
        }
    }

    /// What a stream of equally spaced runs reads `bytes_ahead` later. The hardware does not follow it across
    /// a gap.
    struct stream_ahead {
        index_t wraps_at, near, far;

        stream_ahead(index_t run, index_t stride)
            : wraps_at(run - bytes_ahead % run),
              near(bytes_ahead / run * stride + bytes_ahead % run),
              far(near + stride - run) {}
        explicit stream_ahead(index_t distance) : wraps_at(0), near(distance), far(distance) {}

        PENTAD_INLINE index_t of(index_t at) const { return at + (at < wraps_at ? near : far); }
    };

    /// A few rows of each stream. A missing one repeats the last of A.
    struct row_block {
        index_t rs, whole, k;
        reg flips;
        index_t count = 0;
        const std::byte* rows[run_rows][streams] = {};
        /// The rest of each row, which is less than a vector. What follows it meets B's zeros.
        std::byte tails[run_rows][streams][bytes] = {};
    };

    template <int Cols>
    [[gnu::noinline]] static void add_dots(const row_block& block, reader b, word* raw, stream_ahead ahead) {
        constexpr int height = registers == 16 && Cols * format::planes > 2 ? 2 : streams;
        const reg flips = block.flips;
        const index_t whole = block.whole;
        for (index_t turn = 0; turn < block.count * (streams / height); ++turn) {
            const index_t i = turn / (streams / height);
            const index_t first = turn % (streams / height) * height;
            auto sums = tile<words, height, Cols>::zero();
            const auto add_step = [&](index_t p, const auto& address_of) PENTAD_INLINE_LAMBDA {
                const reader here = b.past_vectors(p);
                add_products(
                    sums,
                    [&](int s)
                        PENTAD_INLINE_LAMBDA { return factor_of_a(read_as<reg>(address_of(s)) ^ flips); },
                    [&](int j) PENTAD_INLINE_LAMBDA { return here.vector_at(j); });
            };
            const std::byte* row[height];
            PENTAD_UNROLL
            for (int s = 0; s < height; ++s) row[s] = block.rows[i][first + s];
            for (index_t p = 0; p < whole; p = opaque(p + bytes)) {
                const index_t later = opaque(ahead.of(p));
                PENTAD_UNROLL
                for (int s = 0; s < height; ++s) prefetch(row[s] + later);
                add_step(p, [&](int s) PENTAD_INLINE_LAMBDA { return row[s] + p; });
            }
            if (whole < block.k)
                add_step(whole, [&](int s) PENTAD_INLINE_LAMBDA { return block.tails[i][first + s]; });

            PENTAD_UNROLL
            for (int j = 0; j < Cols; ++j) {
                const auto& x = sums.col[j].v;
                const auto totals = add_four_vectors(x[0], x[1], x[height - 2], x[height - 1]);
                PENTAD_UNROLL
                for (int s = 0; s < height; ++s) raw[j * block_rows + (first + s) * run_rows + i] = totals[s];
            }
        }
    }

    /// The side with fewer factors stays in registers while the other passes.
    template <int MV, int Cols>
    PENTAD_INLINE static void add_products(tile<words, MV, Cols>& sums, const auto& a_of, const auto& b_of) {
        constexpr bool holds_b = Cols <= MV;
        constexpr int held_count = holds_b ? Cols : MV;
        factor held[held_count];
        PENTAD_UNROLL
        for (int h = 0; h < held_count; ++h) held[h] = holds_b ? b_of(h) : a_of(h);
        PENTAD_UNROLL
        for (int turn = 0; turn < (holds_b ? MV : Cols); ++turn) {
            const factor passing = holds_b ? a_of(turn) : b_of(turn);
            PENTAD_UNROLL
            for (int h = 0; h < held_count; ++h) {
                reg& sum = holds_b ? sums.col[h].v[turn] : sums.col[turn].v[h];
                sum = holds_b ? format::add_product(sum, passing, held[h])
                              : format::add_product(sum, held[h], passing);
                words::keep(sum);
            }
        }
    }

    template <int MostCols>
    PENTAD_INLINE static void sweep_panels(const args& t, const columns& b) {
        constexpr int for_sums =
            has_ample_registers<typename format::base> && format::planes == 1 ? 24 : registers / 2;
        constexpr int fitting = for_sums / (Dot::vectors * MostCols);
        constexpr int count = fitting >= streams ? streams : fitting >= 2 ? 2 : 1;
        constexpr index_t ld = index_t{count} * mr;
        const index_t panels = (t.m + mr - 1) / mr;
        const index_t part = (panels + count - 1) / count;
        alignas(line_bytes) word raw[(MostCols < 4 ? MostCols : columns::most + 1) * ld];
        for (index_t first = 0; first < part; ++first) {
            const std::byte* a[count];  // missing panels repeat the last
            for (int s = 0; s < count; ++s)
                a[s] = t.a.as<const std::byte>().at(smaller(s * part + first, panels - 1), 0);
            if constexpr (MostCols < 4) {
                add_panels<MostCols>(a, t.k, b.from(0), raw);
            } else {
                for_few_columns(b.count(), [&]<int Cols>(index_t j) PENTAD_INLINE_LAMBDA {
                    add_panels<Cols>(a, t.k, b.from(j), raw + j * ld);
                });
            }
            for (index_t s = 0, row = first * mr; s < count && row < t.m; ++s, row += part * mr)
                b.fold(raw + s * mr, ld, row, smaller<index_t>(mr, t.m - row));
        }
    }

    template <int Cols, int Panels>
    [[gnu::noinline]] static void add_panels(const std::byte* const (&a)[Panels], index_t k, reader b,
                                             word* raw) {
        tile<words, Dot::vectors, Cols> sums[Panels] = {};
        for (index_t p = 0; p < k; p = opaque(p + 4)) {
            const reader here = b.past(p);
            PENTAD_UNROLL
            for (int s = 0; s < Panels; ++s) {
                const auto a_of = [&](int i) PENTAD_INLINE_LAMBDA {
                    const std::byte* const from = a[s] + p * mr + i * bytes;
                    if (i * bytes % line_bytes == 0) prefetch(from + (Panels > 2 ? 1 : 2) * bytes_ahead);
                    return factor_of_a(read_as<reg>(from));
                };
                add_products(sums[s], a_of, [&](int j) PENTAD_INLINE_LAMBDA { return here.word_at(j); });
            }
        }
        PENTAD_UNROLL
        for (int i = 0; i < Cols * Panels; ++i) sums[i % Panels].col[i / Panels].store(raw + index_t{i} * mr);
    }

    /// A column of A as vectors. The sums' columns are `ld` apart.
    struct row_range {
        index_t last_vector, ld;
    };

    PENTAD_INLINE static void add_columns(const args& t, const columns& b, row_range rows, word* raw) {
        const strided<const std::byte> a = t.a.as<const std::byte>();
        const index_t part = (t.k + 3) / 4;
        const stream_ahead ahead(rows.ld, a.cs);
        std::byte short_columns[4][bytes] = {};
        for (index_t step = 0; step < part; ++step) {
            const std::byte* source[4];  // missing columns repeat the last, and meet zeros
            PENTAD_UNROLL
            for (int q = 0; q < 4; ++q) source[q] = a.at(0, smaller(q * part + step, t.k - 1));
            for (int q = 0; t.m < bytes && q < 4; ++q)
                source[q] = static_cast<const std::byte*>(__builtin_memcpy(short_columns[q], source[q], t.m));
            for_few_columns(b.count(), [&]<int Cols>(index_t j) PENTAD_INLINE_LAMBDA {
                descend<Cols>(source, ahead, b.flips(), b.from(j).past(4 * step), rows, raw + j * rows.ld);
            });
        }
    }

    template <int Cols>
    [[gnu::noinline]] static void descend(const std::byte* const (&given)[4], stream_ahead ahead, reg flips,
                                          reader b, row_range rows, word* raw) {
        const std::byte* const source[] = {given[0], given[1], given[2],
                                           given[3]};  // which no store can change
        factor y[Cols];
        PENTAD_UNROLL
        for (int j = 0; j < Cols; ++j) y[j] = b.word_at(j);
        for (index_t i = 0; i < rows.ld; i += bytes, raw = opaque(raw + bytes)) {
            const index_t at = opaque(smaller(i, rows.last_vector));
            const index_t later = opaque(ahead.of(at));
            vec<std::uint8_t, bytes> four[4];
            PENTAD_UNROLL
            for (int q = 0; q < 4; ++q) {
                four[q] = vec<std::uint8_t, bytes>(read_as<reg>(source[q] + at) ^ flips);
                prefetch(source[q] + later);
            }
            interleave(four);
            PENTAD_UNROLL
            for (int v = 0; v < 4; ++v) {
                const factor x = factor_of_a(reg(four[v]));
                PENTAD_UNROLL
                for (int j = 0; j < Cols; ++j) {
                    word* const sums = raw + j * rows.ld + v * lanes;
                    words::store(sums, format::add_product(words::load(sums), x, y[j]));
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
