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

public:
    static constexpr int most = 32;
    /// A column is its planes, and then a line that begins with its sum.
    static constexpr panel_format layout = {format::planes, line_bytes, line_bytes};

    static void pack(const pack_args& args) {
        const strided<const std::byte> from = args.source.as<const std::byte>();
        const index_t length = rounded_up(args.k, line_bytes);
        const bool stays_unsigned = keeps_signedness && args.is_unsigned;
        const std::uint8_t flip = flip_between(args.is_unsigned, stays_unsigned);
        std::byte* to = args.panels;
        for (index_t j = 0; j <= args.extent; ++j, to += format::planes * length + line_bytes) {
            __builtin_memset(to + length - line_bytes, flip, line_bytes);
            if (j == args.extent) {
                __builtin_memset(to, 1U ^ flip, args.k);
            } else if (from.cs == 1) {
                __builtin_memcpy(to, from.at(j, 0), args.k);
            } else {
                for (index_t p = 0; p < args.k; ++p) to[p] = *from.at(j, p);
            }
            stays_unsigned ? finish<true>(to, length, flip) : finish<false>(to, length, flip);
        }
    }

    explicit thin_columns(const thin_args<std::int32_t>& t)
        : t_(t),
          first_(t.b),
          length_(rounded_up(t.k, line_bytes)),
          stride_(format::planes * length_ + line_bytes),
          zero_{static_cast<std::uint32_t>(t.a_zero) + 128U * format::a_is_unsigned - 128U * t.a_is_unsigned,
                static_cast<std::uint32_t>(t.b_zero) - (t.b_is_unsigned && !keeps_signedness ? 128U : 0),
                static_cast<std::uint32_t>(t.k)} {
        for (index_t j = 0; j < t.n; ++j)
            sums_[j] = read_as<std::uint32_t>(first_ + j * stride_ + format::planes * length_);
    }

    /// With the ones, if they are needed.
    index_t count() const { return t_.n + (zero_.b != 0 ? 1 : 0); }

    /// To be XORed with an A that was not prepacked.
    reg flips() const { return reg{} + flip_between(t_.a_is_unsigned, format::a_is_unsigned) * 0x01010101U; }

    /// Column j and those after it.
    struct reader {
        const std::byte* first;
        index_t length, stride;

        PENTAD_INLINE factor vector_at(int j, index_t p) const {
            return each_plane(j, p,
                              [](const std::byte* at) PENTAD_INLINE_LAMBDA { return read_as<reg>(at); });
        }
        PENTAD_INLINE factor word_at(int j, index_t p) const {
            return each_plane(j, p, [](const std::byte* at) PENTAD_INLINE_LAMBDA {
                return reg{} + read_as<std::uint32_t>(at);
            });
        }

    private:
        PENTAD_INLINE factor each_plane(int j, index_t p, auto read) const {
            factor x;
            PENTAD_UNROLL
            for (int i = 0; i < format::planes; ++i) x.plane[i] = read(first + j * stride + i * length + p);
            return x;
        }
    };
    reader from(index_t j) const { return {first_ + j * stride_, length_, stride_}; }

    /// Takes the products of some rows with `count()` columns to C.
    void fold(const std::uint32_t* products, index_t ld, index_t first_row, index_t rows) const {
        fold_raw_sums<typename format::base>(t_.c + first_row, t_.ldc, t_.beta != 0,
                                             {products, ld, rows, t_.n, products + t_.n * ld, sums_}, zero_);
    }

private:
    /// 16 bits hold either kind of byte, so unsigned ones need no zero point of 128.
    static constexpr bool keeps_signedness = sizeof(typename Dot::b_packed) > 1;

    template <bool IsUnsigned>
    static void finish(std::byte* column, index_t length, std::uint8_t flip) {
        reg partial = {};
        for (index_t p = 0; p < length; p += sizeof(reg)) {
            const factor x =
                format::template factor_of<IsUnsigned>(read_as<reg>(column + p) ^ flip * 0x01010101U);
            partial = format::template add_bytes<false>(partial, x);
            PENTAD_UNROLL
            for (int i = 0; i < format::planes; ++i) write_to(column + i * length + p, x.plane[i]);
        }
        write_to(column + format::planes * length, across_lanes(combine_segments(partial), adding{}));
    }

    const thin_args<std::int32_t>& t_;
    const std::byte* first_;
    index_t length_, stride_;
    zero_points zero_;
    std::uint32_t sums_[most];
};

}  // namespace
}  // namespace pentad::kernels
