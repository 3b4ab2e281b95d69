// AMX in software: each thread's eight tiles, and the instructions that the kernels use.
//
// Whatever the hardware answers with a fault, this answers with a message and an abort.
#pragma once

#include <cstddef>

#include "kernels/generic/matrix_unit/config.hpp"

namespace pentad::test::software_unit {

/// All zeros while the unit is released.
kernels::tile_config config();
void configure(const void* from);
void release();

void zero(int tile);
void load(int tile, const void* from, std::ptrdiff_t stride);
void store(int tile, void* to, std::ptrdiff_t stride);
void multiply(kernels::tile_types types, int sums, int rows, int groups);

/// On this thread.
long products_so_far();

/// a b + c, as x86's instructions for bfloat16 do it: subnormal inputs and results count as zero.
float flushing_fma(float a, float b, float c);

}  // namespace pentad::test::software_unit
