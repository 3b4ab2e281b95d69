// Makes a call of level 1 or 2 straight on the one kernel that carries it.
#pragma once

#include "bench/measure/operands.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad::bench {

/// Where an operand starts, and its step or its leading dimension.
struct placed {
    void* data = nullptr;
    index_t step = 1;
};

struct placed_operands {
    placed a, x, y;
};

/// Whether the kernel takes a step other than 1 for the vector 'x' or 'y'.
bool takes_step(const shape& call, char name);

/// The shape and the scalars are those of `values`, whose c receives a function's value. Beta is 1 for a band
/// or a symmetric matrix.
void call_kernel(const detail::vector_set& kernels, const operands& values, const placed_operands& at);

}  // namespace pentad::bench
