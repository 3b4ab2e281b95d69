// A config: the kernel and the blocksizes for each element type, on one kind of CPU.
#pragma once

#include <tuple>

#include "kernels/slots.hpp"

namespace pentad::detail {

/// Bytes of data cache: l1 and l2 for one core, l3 for all the cores that share it.
struct cache_sizes {
    index_t l1 = 0, l2 = 0, l3 = 0;
};

/// The KC of the portable-bits mode. It is part of the documented summation order.
inline constexpr index_t portable_kc = 256;

/// No pair of micropanels is larger, so that one pair always fits the static reserve.
inline constexpr index_t max_micropanel_bytes = index_t{512} * 1024;

template <class T>
struct tuned_kernel {
    const gemm_kernel<T>* kernel = nullptr;
    /// All positive. MC is a multiple of MR, NC of NR, and KC of the panels' k group.
    blocksizes blocks = {};
    /// The best built-in kernel whose slots have `copy` and `lanes` (any built-in one for int8). It does what
    /// `kernel` has no slot for, and is `kernel` itself when that has them.
    const gemm_kernel<T>* companion = nullptr;
};

/// A plain value that owns nothing.
struct config {
    const char* name = "";
    cache_sizes caches = {};
    bool portable_bits = false;  // KC is portable_kc, and every kernel's multiply-add is fused
    std::tuple<tuned_kernel<float>, tuned_kernel<double>, tuned_kernel<cfloat>, tuned_kernel<cdouble>,
               tuned_kernel<bfloat16>, tuned_kernel<int8>>
        kernels = {};

    template <class T>
    const tuned_kernel<T>& get() const noexcept {
        return std::get<tuned_kernel<T>>(kernels);
    }
    template <class T>
    tuned_kernel<T>& get() noexcept {
        return std::get<tuned_kernel<T>>(kernels);
    }
};

}  // namespace pentad::detail
