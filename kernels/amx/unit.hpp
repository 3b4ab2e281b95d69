// AMX's tile instructions. They are assembly because GCC 12's intrinsics do not declare the memory that they
// read, so that the stores which fill it get dropped.
#pragma once

#include "kernels/avx512_vnni/quads.hpp"
#include "kernels/generic/matrix_unit/config.hpp"

namespace pentad::kernels {
namespace {

struct amx {
    using dot = avx512_quads;
    static constexpr cpu_features needs = dot::needs | cpu_features::amx;

    PENTAD_INLINE static void read_config(void* to) { asm volatile("sttilecfg (%0)" : : "r"(to) : "memory"); }
    PENTAD_INLINE static void configure(const void* from) {
        asm volatile("ldtilecfg (%0)" : : "r"(from) : "memory");
    }
    PENTAD_INLINE static void release() { asm volatile("tilerelease"); }

    template <int Tile>
    PENTAD_INLINE static void zero() {
        asm volatile("tilezero %%tmm%c0" : : "i"(Tile));
    }
    template <int Tile>
    PENTAD_INLINE static void load(const void* from, index_t stride) {
        asm volatile("tileloadd (%1,%2,1), %%tmm%c0" : : "i"(Tile), "r"(from), "r"(stride) : "memory");
    }
    template <int Tile>
    PENTAD_INLINE static void store(void* to, index_t stride) {
        asm volatile("tilestored %%tmm%c0, (%1,%2,1)" : : "i"(Tile), "r"(to), "r"(stride) : "memory");
    }

    template <tile_types Types, int Sums, int Rows, int Groups>
    PENTAD_INLINE static void multiply() {
        if constexpr (Types == tile_types::s8_s8)
            asm volatile("tdpbssd %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sums), "i"(Rows), "i"(Groups));
        if constexpr (Types == tile_types::s8_u8)
            asm volatile("tdpbsud %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sums), "i"(Rows), "i"(Groups));
        if constexpr (Types == tile_types::u8_s8)
            asm volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sums), "i"(Rows), "i"(Groups));
        if constexpr (Types == tile_types::u8_u8)
            asm volatile("tdpbuud %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sums), "i"(Rows), "i"(Groups));
        if constexpr (Types == tile_types::bf16)
            asm volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sums), "i"(Rows), "i"(Groups));
    }
};

}  // namespace
}  // namespace pentad::kernels
