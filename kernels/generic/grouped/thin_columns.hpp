// The few columns of bytes that the thin tiles multiply by.
//
// Each runs along k, so a tile may load a vector of it or broadcast one word. After the last comes a column
// of ones, whose products are the sums of A's rows; it is used only if B has a zero point.
#pragma once

#include "kernels/generic/grouped/pack.hpp"
#include "kernels/generic/grouped/zero_points.hpp"
#include "kernels/generic/vectors/reduce.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
class thin_columns {
    using format = grouped_format<Dot>;
    using factor = typename format::factor;
    using reg = typename format::reg;
    static constexpr index_t bytes = sizeof(reg);

public:
    static constexpr int most = 24;
    /// A column is one `factor` after another, and then a line that begins with its sum.
    static constexpr panel_format layout = {format::planes, line_bytes, line_bytes};

    /// With `Quarters`, each group has an element from each quarter of k.
    template <bool Quarters>
    static void pack(const pack_args& args) {
        const strided<const std::byte> from = args.source.as<const std::byte>();
        const index_t length = rounded_up(args.k, line_bytes);
        const bool stays_unsigned = keeps_signedness && args.is_unsigned;
        const std::uint8_t flip = flip_between(args.is_unsigned, stays_unsigned);
        std::byte* to = args.panels;
        for (index_t j = 0; j <= args.extent; ++j, to += format::planes * length + line_bytes) {
            // Bytes that are to be widened wait in the second half of their column.
            std::byte* const waiting = to + (format::planes - 1) * length;
            __builtin_memset(waiting + length - line_bytes, flip, line_bytes);
            if constexpr (Quarters) {
                const index_t part = (args.k + 3) / 4;
                for (index_t q = 0; q < 4; ++q) {
                    for (index_t p = q * part; p < (q + 1) * part; ++p) {
                        waiting[4 * (p - q * part) + q] = p >= args.k        ? std::byte{flip}
                                                          : j == args.extent ? std::byte(1U ^ flip)
                                                                             : *from.at(j, p);
                    }
                }
            } else if (j == args.extent) {
                __builtin_memset(waiting, 1U ^ flip, args.k);
            } else if (from.cs == 1) {
                __builtin_memcpy(waiting, from.at(j, 0), args.k);
            } else {
                for (index_t p = 0; p < args.k; ++p) waiting[p] = *from.at(j, p);
            }
            stays_unsigned ? finish<true>(to, waiting, length, flip)
                           : finish<false>(to, waiting, length, flip);
        }
    }

    explicit thin_columns(const thin_args<std::int32_t>& t)
        : t_(t),
          first_(t.b),
          stride_(format::planes * rounded_up(t.k, line_bytes) + line_bytes),
          zero_{static_cast<std::uint32_t>(t.a_zero) + 128U * format::a_is_unsigned - 128U * t.a_is_unsigned,
                static_cast<std::uint32_t>(t.b_zero) - (t.b_is_unsigned && !keeps_signedness ? 128U : 0),
                static_cast<std::uint32_t>(t.k)} {
        for (index_t j = 0; j < t.n; ++j)
            sums_[j] = read_as<std::uint32_t>(first_ + (j + 1) * stride_ - line_bytes);
    }

    /// With the ones, if they are needed.
    index_t count() const { return t_.n + (zero_.b != 0 ? 1 : 0); }

    /// To be XORed with an A that was not prepacked.
    reg flips() const { return reg{} + flip_between(t_.a_is_unsigned, format::a_is_unsigned) * 0x01010101U; }

    /// Some columns, from some place along k on.
    struct reader {
        const std::byte* first;
        index_t stride;

        /// Only for a reader at the start of the columns.
        PENTAD_INLINE reader past(index_t p) const {
            return {opaque(first + p + (format::planes - 1) * (p & -bytes)), stride};
        }
        PENTAD_INLINE reader past_vectors(index_t p) const {
            return {opaque(first + format::planes * p), stride};
        }

        PENTAD_INLINE factor vector_at(int j) const {
            factor x;
            PENTAD_UNROLL
            for (int i = 0; i < format::planes; ++i)
                x.plane[i] = read_as<reg>(first + j * stride + i * bytes);
            return x;
        }
        PENTAD_INLINE factor word_at(int j) const {
            factor x;
            PENTAD_UNROLL
            for (int i = 0; i < format::planes; ++i)
                x.plane[i] = reg{} + read_as<std::uint32_t>(first + j * stride + i * bytes);
            return x;
        }
    };
    reader from(index_t j) const { return {first_ + j * stride_, stride_}; }

    /// Takes the products of some rows with `count()` columns to C.
    void fold(const std::uint32_t* products, index_t ld, index_t first_row, index_t rows) const {
        fold_raw_sums<typename format::base>(t_.c + first_row, t_.ldc, t_.beta != 0,
                                             {products, ld, rows, t_.n, products + t_.n * ld, sums_}, zero_);
    }

private:
    /// 16 bits hold either kind of byte, so unsigned ones need no zero point of 128.
    static constexpr bool keeps_signedness = sizeof(typename Dot::b_packed) > 1;

    template <bool IsUnsigned>
    static void finish(std::byte* column, const std::byte* waiting, index_t length, std::uint8_t flip) {
        reg partial = {};
        for (index_t p = 0; p < length; p += bytes) {
            const factor x =
                format::template factor_of<IsUnsigned>(read_as<reg>(waiting + p) ^ flip * 0x01010101U);
            partial = format::template add_bytes<false>(partial, x);
            PENTAD_UNROLL
            for (int i = 0; i < format::planes; ++i)
                write_to(column + format::planes * p + i * bytes, x.plane[i]);
        }
        write_to(column + format::planes * length, across_lanes(combine_segments(partial), adding{}));
    }

    const thin_args<std::int32_t>& t_;
    const std::byte* first_;
    index_t stride_;
    zero_points zero_;
    std::uint32_t sums_[most];
};

}  // namespace
}  // namespace pentad::kernels
