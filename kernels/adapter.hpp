// The one way by which a kernel of the public contract, <pentad/kernel.hpp>, becomes a method.
#pragma once

#include "kernels/method.hpp"

namespace pentad::detail {

/// It has plain panels and only the five loops. Its speed is unknown, so it takes every product of its type.
template <class T>
constexpr typed_method<T> adapted(const gemm_kernel<T>& kernel) {
    constexpr int usual_vectors = 3;  // down a tile
    return make_method<T, T, T>({.name = kernel.name,
                                 .needs = kernel.needs,
                                 .mr = kernel.mr,
                                 .nr = kernel.nr,
                                 .lanes = kernel.mr < usual_vectors ? 1 : kernel.mr / usual_vectors,
                                 .a = {.format = {sizeof(T)}},
                                 .b = {.format = {sizeof(T)}},
                                 .blocks = kernel.blocks,
                                 .descriptor = &kernel},
                                {.run = kernel.run});
}

}  // namespace pentad::detail
