// Rounded activations against packed weights, on a matrix unit.
//
// A decoded block of codes is a tile of groups as it stands, and the tokens' rounded blocks are rows. Each
// block has its own scales, so its sums go through memory to the vectors, which finish them as rounded.hpp
// does. The bits are therefore the same. The price is that the unit idles for most of the time.
#pragma once

#include "kernels/generic/matrix_unit/tiles.hpp"
#include "kernels/generic/weights/rounded.hpp"

namespace pentad::kernels {
namespace {

template <class Unit, class Bytes, int Id>
struct rounded_on_unit {
    static void multiply(const weight_tile& shared) noexcept {
        const weight_tile t = shared;  // a copy, which no store can change
        unit_state found;
        enter_unit<Unit>(shapes_for(t.tokens), found);
        clear_sums<V>(t);
        coded_panels w = t.w;
        for (index_t panel = 0; panel < t.panels; ++panel, w = w.from(1)) {
            for (index_t first = t.first; first < t.last; first += few_blocks)
                add_blocks(t, w, first, smaller<index_t>(few_blocks, t.last - first),
                           t.sums + panel * V::lanes);
        }
        leave_unit<Unit>(found);
    }

private:
    using R = rounded_weights<Bytes, Id>;
    using D = typename R::D;
    using V = typename R::V;
    static constexpr int groups = R::groups;
    static constexpr int steps = R::steps;
    /// Each phase takes a few blocks, so that none waits for the stores of the phase before.
    static constexpr int few_blocks = 4;
    static_assert(V::lanes == tile_side && strip_tokens <= 2 * tile_side && Bytes::takes_unsigned);

    /// Tiles 0 and 1 take turns with the sums of the first 16 tokens, which are in 4. Tiles 2, 3 and 5 do the
    /// same for the rest, and 6 and 7 take turns with the codes.
    PENTAD_INLINE static tile_config shapes_for(index_t tokens) {
        tile_config shapes;
        const auto shape = [&](int tile, index_t rows, int row_bytes) PENTAD_INLINE_LAMBDA {
            if (rows > 0)
                shapes.rows[tile] = static_cast<std::uint8_t>(rows), shapes.row_bytes[tile] = row_bytes;
        };
        for (int half = 0; half < 2; ++half) {
            const index_t rows = smaller<index_t>(tile_side, tokens - index_t{half} * tile_side);
            shape(2 * half, rows, tile_row_bytes), shape(2 * half + 1, rows, tile_row_bytes);
            shape(4 + half, rows, 4 * steps);
            shape(6 + half, steps, tile_row_bytes);
        }
        return shapes;
    }

    PENTAD_INLINE static void add_blocks(const weight_tile& t, const coded_panels& w, index_t first,
                                         index_t count, float* sums) {
        block_codes<Bytes> codes[few_blocks];
        for (index_t i = 0; i < count; ++i) R::decode(w, first + i, R::bytes_ahead, codes[i]);

        const rounded_block* const x = static_cast<const rounded_block*>(t.prepared) + first * t.tokens;
        typename D::integers dots[few_blocks * groups][strip_tokens];
        for (index_t i = 0; i < count * groups; ++i) {
            const auto* const tokens =
                reinterpret_cast<const std::byte*>(x + i / groups * t.tokens) + i % groups * 4 * steps;
            const auto* const group = &codes[i / groups][i % groups * steps];
            i % 2 == 0 ? multiply_group<0>(group, tokens, t.tokens, dots[i])
                       : multiply_group<1>(group, tokens, t.tokens, dots[i]);
        }

        for (index_t i = 0; i < count; ++i) {
            typename R::block_scales by;
            R::read_scales(w, first + i, by);
            for_each_few_tokens<V, 1, 4>(t.tokens, sums, [&](auto& some, index_t token) PENTAD_INLINE_LAMBDA {
                R::add_scaled(some, &by, x + i * t.tokens + token,
                              [&](auto& of_some, int group) PENTAD_INLINE_LAMBDA {
                                  __builtin_memcpy(of_some, &dots[i * groups + group][token], sizeof of_some);
                              });
            });
        }
    }

    template <int Turn>
    PENTAD_INLINE static void multiply_group(const void* codes, const std::byte* tokens, index_t count,
                                             typename D::integers* dots) {
        const auto sixteen = [&]<int Half>() PENTAD_INLINE_LAMBDA {
            constexpr int sums = 2 * Half + Turn;
            Unit::template zero<sums>();
            Unit::template load<4 + Half>(tokens + sizeof(rounded_block) * Half * tile_side,
                                          sizeof(rounded_block));
            Unit::template multiply<tile_types::s8_u8, sums, 4 + Half, 6 + Turn>();
            Unit::template store<sums>(dots + Half * tile_side, tile_row_bytes);
        };
        Unit::template load<6 + Turn>(codes, tile_row_bytes);
        sixteen.template operator()<0>();
        if (count > tile_side) sixteen.template operator()<1>();
    }
};

/// `without_unit` was made from the same `Bytes`, and `exact`.
template <class Unit, class Bytes>
constexpr weight_set make_unit_weight_set(const char* name, const exact_weight_kernels& exact,
                                          const weight_set& without_unit) {
    return {name,
            Unit::needs,
            &exact,
            round_tokens<typename Bytes::isa>,
            tiles_for_codes([]<int Id>() { return &rounded_on_unit<Unit, Bytes, Id>::multiply; }),
            &without_unit};
}

}  // namespace
}  // namespace pentad::kernels
