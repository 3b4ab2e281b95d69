// The engine's entry points.
//
// A caller of BLAS has no way to hear of a failure, so none of these fails: short of memory or threads, each
// goes on with less, and gives the same bits. The price is a static reserve, and tasks that one thread can
// finish alone.
#pragma once

#include "frame/plan/plan.hpp"
#include "frame/plan/tiny.hpp"

namespace pentad {
class executor;
}

namespace pentad::detail {

/// Computes a product and returns true if it is too small to be worth a plan. The bits are the same.
template <class T>
[[gnu::always_inline]] inline bool try_tiny(const product<T>& p, const config& tuning) noexcept {
    if constexpr (type_of<T> == type_of<sum_t<T>>) {
        const tuned_method& tuned = method_for(p, tuning.kinds[type_of<T>.id], type_of<T>, tuning.planner);
        if (!is_tiny(p, tuned, tuning.planner, parts<T>) || p.alpha == T{}) return false;
        tiles_of<T>(*tuned.by).tiny(p);
        return true;
    }
    return false;
}

/// For a small product that is not tiny: computes it and returns true if it is one call of the dot tiles or
/// of gemv's kernels.
template <class T>
bool try_thin(const product<T>& p, const config& tuning) noexcept;

/// For a problem that `is_tiny_with_triangle`, with an alpha that is not zero.
void run_tiny_with_triangle(const problem& p, const config& tuning) noexcept;

/// For a problem that `is_one_diagonal_block`, likewise.
void run_one_diagonal_block(const problem& p, const config& tuning) noexcept;

/// Computes a problem and returns true if it is a gemv, trmv or trsv that is too small for threads.
bool try_matrix_vector(const problem& p, const config& tuning) noexcept;

/// As for a product, for the rest of level 3. A rank-2k update is two products, and takes the long way.
[[gnu::always_inline]] inline bool try_tiny(const problem& p, const config& tuning) noexcept {
    if (p.alpha.is_zero || is_among(p.op, rank_2k_updates)) return false;
    if (is_tiny_with_triangle(p, tuning)) return run_tiny_with_triangle(p, tuning), true;
    const index_t sides = p.a.stored != part::whole ? p.n() : p.m();
    if (is_among(p.op, triangular_operations) && is_one_diagonal_block(sides, p.k(), p.sum, tuning))
        return run_one_diagonal_block(p, tuning), true;
    return std::min(p.m(), p.n()) == 1 && try_matrix_vector(p, tuning);
}

// In what follows, a null executor means Pentad's pool.

/// `how` came from make_plan with the same resources. Of a rank-2k update this computes the first product.
/// Returns the path that it took, which the values can change.
path execute(const problem& p, const plan& how, const resources& r, executor* threads) noexcept;

inline void plan_and_execute(const problem& p, const resources& r, executor* threads) noexcept {
    execute(p, make_plan(p, r), r, threads);
}

/// Plans once and computes every item. Returns one item's plan, with the whole batch's thread count.
plan execute_batch(const problem& p, const resources& r, executor* threads) noexcept;

}  // namespace pentad::detail
