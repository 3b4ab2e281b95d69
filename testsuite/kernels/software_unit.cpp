#include "testsuite/kernels/software_unit.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

namespace pentad::test::software_unit {
namespace {

using kernels::tile_row_bytes;
using kernels::tile_side;
using kernels::tile_types;

constexpr int tile_count = 8;

struct registers {
    kernels::tile_config shapes = {.palette = 0};
    std::uint8_t tiles[tile_count][tile_side][tile_row_bytes] = {};
    long products = 0;
};
constinit thread_local registers unit;

void require(bool holds, const char* otherwise) {
    if (holds) return;
    static_cast<void>(std::fprintf(stderr, "the matrix unit faults: %s\n", otherwise));
    std::abort();
}

struct shape {
    int rows, bytes;
};

shape shape_of(int tile) {
    require(unit.shapes.palette != 0, "it is not configured");
    require(tile >= 0 && tile < tile_count && unit.shapes.rows[tile] != 0, "a tile has no shape");
    return {unit.shapes.rows[tile], unit.shapes.row_bytes[tile]};
}

shape shape_in_words(int tile) {
    const shape found = shape_of(tile);
    require(found.bytes % 4 == 0, "a row is not whole words");
    return found;
}

template <class T>
T element(const std::uint8_t* row, int index) {
    T x;
    std::memcpy(&x, row + index * sizeof x, sizeof x);
    return x;
}

float flushed(float x) {
    const auto bits = std::bit_cast<std::uint32_t>(x);
    return (bits & 0x7f800000U) == 0 ? std::bit_cast<float>(bits & 0x80000000U) : x;
}

using tile = std::uint8_t[tile_side][tile_row_bytes];

template <class OfRows, class OfGroups>
std::uint32_t add_bytes(std::uint32_t sum, const std::uint8_t* row, const tile& groups, int column,
                        int steps) {
    for (int p = 0; p < 4 * steps; ++p)
        sum += element<OfRows>(row, p) * element<OfGroups>(groups[p / 4], 4 * column + p % 4);
    return sum;
}

std::uint32_t add_pairs(std::uint32_t sum, const std::uint8_t* row, const tile& groups, int column,
                        int steps) {
    const auto value = [](const std::uint8_t* from, int index) {
        return std::bit_cast<float>(std::uint32_t{element<std::uint16_t>(from, index)} << 16U);
    };
    float chains[2] = {};
    for (int p = 0; p < 2 * steps; ++p)
        chains[p % 2] = flushing_fma(value(row, p), value(groups[p / 2], 2 * column + p % 2), chains[p % 2]);
    return std::bit_cast<std::uint32_t>(
        flushed(flushed(std::bit_cast<float>(sum)) + flushed(chains[0] + chains[1])));
}

}  // namespace

float flushing_fma(float a, float b, float c) {
    return flushed(std::fma(flushed(a), flushed(b), flushed(c)));
}

kernels::tile_config config() { return unit.shapes; }
long products_so_far() { return unit.products; }

void release() { unit = {.products = unit.products}; }

void configure(const void* from) {
    kernels::tile_config wanted;
    std::memcpy(&wanted, from, sizeof wanted);
    release();
    if (wanted.palette == 0) return;
    require(wanted.palette == 1, "there is no such palette");
    require(std::ranges::count(wanted.reserved, 0) == std::ssize(wanted.reserved), "a reserved byte is set");
    for (int i = 0; i < std::ssize(wanted.rows); ++i) {
        require(wanted.rows[i] <= (i < tile_count ? tile_side : 0) && wanted.row_bytes[i] <= tile_row_bytes,
                "a tile is too large");
        require((wanted.rows[i] == 0) == (wanted.row_bytes[i] == 0), "a tile has half a shape");
    }
    unit.shapes = wanted;
}

void zero(int tile) {
    shape_of(tile);
    std::memset(unit.tiles[tile], 0, sizeof unit.tiles[tile]);
}

void load(int tile, const void* from, std::ptrdiff_t stride) {
    const auto [rows, bytes] = shape_in_words(tile);
    zero(tile);
    for (int i = 0; i < rows; ++i)
        std::memcpy(unit.tiles[tile][i], static_cast<const char*>(from) + i * stride, bytes);
}

void store(int tile, void* to, std::ptrdiff_t stride) {
    const auto [rows, bytes] = shape_in_words(tile);
    for (int i = 0; i < rows; ++i)
        std::memcpy(static_cast<char*>(to) + i * stride, unit.tiles[tile][i], bytes);
}

void multiply(tile_types types, int sums, int rows, int groups) {
    require(sums != rows && sums != groups && rows != groups, "one tile is named twice");
    const shape c = shape_in_words(sums), a = shape_in_words(rows), b = shape_in_words(groups);
    require(c.rows == a.rows && c.bytes == b.bytes && a.bytes == 4 * b.rows, "the shapes do not match");
    using std::int8_t, std::uint8_t;
    constexpr decltype(&add_pairs) by_types[] = {add_bytes<int8_t, int8_t>, add_bytes<int8_t, uint8_t>,
                                                 add_bytes<uint8_t, int8_t>, add_bytes<uint8_t, uint8_t>,
                                                 add_pairs};
    // The hardware ignores the rounding mode, and raises no flags.
    std::fenv_t callers;
    std::fegetenv(&callers);
    std::fesetenv(FE_DFL_ENV);
    for (int i = 0; i < c.rows; ++i)
        for (int j = 0; j < c.bytes / 4; ++j) {
            const std::uint32_t sum =
                by_types[static_cast<int>(types)](element<std::uint32_t>(unit.tiles[sums][i], j),
                                                  unit.tiles[rows][i], unit.tiles[groups], j, b.rows);
            std::memcpy(unit.tiles[sums][i] + j * sizeof sum, &sum, sizeof sum);
        }
    std::fesetenv(&callers);
    ++unit.products;
}

}  // namespace pentad::test::software_unit
