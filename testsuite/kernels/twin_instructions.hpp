// The instructions that the twins are made of.
#pragma once

#include "kernels/portable/isa.hpp"
#include "testsuite/kernels/software_unit.hpp"

namespace pentad::kernels {
namespace {

struct wide : portable<64, 32, true> {
    // The C library's fma is fast only where the CPU has it.
    static constexpr cpu_features needs = cpu_features::fma;
};

/// An instruction that multiplies groups of A and B, and adds them to a lane of Sum from the last to the
/// first.
template <class Element, class A, class B, class Sum, class Isa = wide, int Cols = 8>
struct multiply_groups {
    using isa = Isa;
    static constexpr cpu_features needs = wide::needs;
    using element = Element;
    using a_packed = A;
    using b_packed = B;
    static constexpr int vectors = 3;
    static constexpr int cols = Cols;

    template <class Words>
    [[gnu::noinline]] static Words multiply_add(Words a, Words b, Words sums) {
        constexpr int count = sizeof(Words) / sizeof(A);
        const auto x = __builtin_bit_cast(vec<A, count>, a);
        const auto y = __builtin_bit_cast(vec<B, count>, b);
        for (int i = count - 1; i >= 0; --i) {
            const int lane = i * sizeof(A) / 4;
            if constexpr (std::is_same_v<Sum, float>)
                sums[lane] = test::software_unit::flushing_fma(widened(x[i]), widened(y[i]), sums[lane]);
            else sums[lane] += x[i] * y[i];
        }
        return sums;
    }

    static float widened(std::uint32_t bits) { return __builtin_bit_cast(float, bits << 16U); }
};

struct twin_unit {
    using dot = multiply_groups<int8, std::uint8_t, std::int8_t, int>;
    static constexpr cpu_features needs = dot::needs;

    static void read_config(void* to) { write_to(to, test::software_unit::config()); }
    static void configure(const void* from) { test::software_unit::configure(from); }
    static void release() { test::software_unit::release(); }

    template <int Tile>
    static void zero() {
        test::software_unit::zero(Tile);
    }
    template <int Tile>
    static void load(const void* from, index_t stride) {
        test::software_unit::load(Tile, from, stride);
    }
    template <int Tile>
    static void store(void* to, index_t stride) {
        test::software_unit::store(Tile, to, stride);
    }
    template <tile_types Types, int Sums, int Rows, int Groups>
    static void multiply() {
        test::software_unit::multiply(Types, Sums, Rows, Groups);
    }
};

}  // namespace
}  // namespace pentad::kernels
