// What the kernels ask of a matrix unit such as AMX, which has eight tiles of up to 16 rows of 64 bytes.
//
// One instruction adds the product of two tiles to a third, of 16 x 16 sums. The first factor has *rows* that
// run along k, and is loaded with any stride. The second has *groups*: its row p holds the p-th 32 bits along
// k of each of 16 columns. No emulator runs these instructions, so the kernels are written over a type
// `Unit`, which the tests replace with a twin in software:
//
//   dot                                      a grouped instruction on bytes, whose vectors do the rest
//   read_config(to), configure(from)         all tiles' shapes; configuring zeroes them
//   release()
//   zero<Tile>(), load<Tile>(from, stride), store<Tile>(to, stride)
//   multiply<Types, Sums, Rows, Groups>()
#pragma once

#include "kernels/generic/matrix_unit/config.hpp"
#include "kernels/generic/simd.hpp"

namespace pentad::kernels {
namespace {

inline constexpr index_t tile_bytes = index_t{tile_side} * tile_row_bytes;

/// Another library may have configured the unit once and for all, so `leave_unit` puts that back.
template <class Unit>
PENTAD_INLINE void enter_unit(const tile_config& shapes, unit_state& found) {
    static_assert(sizeof shapes == sizeof found);
    Unit::read_config(&found);
    Unit::configure(&shapes);
}

template <class Unit>
void leave_unit(const unit_state& found) {
    found.bytes[0] == std::byte{0} ? Unit::release() : Unit::configure(&found);
}

/// The memory of one factor: a tile, and how far away the next lies.
struct tile_pair {
    const std::byte* first;
    index_t stride, to_second;
};

/// Up to two tiles of rows times up to two of groups, which takes all eight.
template <class Unit, int RowTiles, int GroupTiles>
struct tile_square {
    PENTAD_INLINE static void zero() {
        for_each_sum([]<int Sums>(int, int) PENTAD_INLINE_LAMBDA { Unit::template zero<Sums>(); });
    }

    /// Each load comes as late as it can, since it waits for the last use of its tile.
    template <tile_types Types>
    PENTAD_INLINE static void add(tile_pair rows, tile_pair groups) {
        Unit::template load<4>(rows.first, rows.stride);
        Unit::template load<6>(groups.first, groups.stride);
        Unit::template multiply<Types, 0, 4, 6>();
        if constexpr (GroupTiles == 2) {
            Unit::template load<7>(groups.first + groups.to_second, groups.stride);
            Unit::template multiply<Types, 1, 4, 7>();
        }
        if constexpr (RowTiles == 2) {
            Unit::template load<5>(rows.first + rows.to_second, rows.stride);
            Unit::template multiply<Types, 2, 5, 6>();
            if constexpr (GroupTiles == 2) Unit::template multiply<Types, 3, 5, 7>();
        }
    }

    /// The sums of each row of the first factor are contiguous, and `ld` from the next.
    template <class Sum>
    PENTAD_INLINE static void store(Sum* to, index_t ld) {
        for_each_sum([&]<int Sums>(int row, int group) PENTAD_INLINE_LAMBDA {
            Unit::template store<Sums>(to + (row * ld + group) * tile_side, ld * index_t{sizeof(Sum)});
        });
    }

private:
    PENTAD_INLINE static void for_each_sum(const auto& visit) {
        visit.template operator()<0>(0, 0);
        if constexpr (GroupTiles == 2) visit.template operator()<1>(0, 1);
        if constexpr (RowTiles == 2) visit.template operator()<2>(1, 0);
        if constexpr (RowTiles == 2 && GroupTiles == 2) visit.template operator()<3>(1, 1);
    }
};

}  // namespace
}  // namespace pentad::kernels
