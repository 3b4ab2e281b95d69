// The engine's entry points. None fails: short of memory or threads, each goes on with less.
#pragma once

#include <cstddef>

#include "frame/plan/plan.hpp"

namespace pentad {
class executor;
}

namespace pentad::detail {

/// Computes a plain product and returns true if it is too small to be worth a plan. The bits are the same.
template <class T>
[[gnu::always_inline]] inline bool try_tiny(const product<T>& p, const tuned_kernel<T>& tuned) noexcept {
    if (!is_tiny(p, tuned) || p.alpha == sum_t<T>{}) return false;
    tuned.kernel->slots->tiny(p);
    return true;
}

// In what follows, `how` came from make_plan with the same resources, and a null executor means Pentad's
// pool.

template <class T>
void execute(const problem<T>& p, const plan& how, const resources& r, executor* threads) noexcept;

template <class T>
void execute(const triangular_problem<T>& p, const plan& how, const resources& r, executor* threads) noexcept;

/// Plans once and computes every problem. Returns one problem's plan, with the whole batch's thread count.
template <class T>
plan execute_batch(const problem<T>& shape, const batch<T>& items, const resources& r,
                   executor* threads) noexcept;

/// The bytes that `prepack` writes for an extent x k operand.
template <class T>
std::size_t prepacked_bytes(index_t extent, index_t k, const config& tuning) noexcept;

/// Packs an extent x k operand (A, or B transposed) into `storage`, which is aligned to 64 bytes.
/// Conjugation is not applied: it stays a flag of the problem.
template <class T>
prepacked<T> prepack(std::byte* storage, strided<const T> source, index_t extent, index_t k, bool is_unsigned,
                     const config& tuning) noexcept;

}  // namespace pentad::detail
