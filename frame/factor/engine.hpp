// The entry point of the factorisations. Like those of BLAS it does not fail, and gives the same bits with
// any number of threads, or with no memory to be had.
#pragma once

#include "frame/factor/calls.hpp"
#include "frame/plan/plan.hpp"

namespace pentad {
class executor;
}

namespace pentad::detail {

/// About the time on one thread.
template <class T>
index_t cycles_of(const factor_call<T>& call, const config& tuning) noexcept;

/// Returns LAPACK's `info`: zero, or the number, from 1, of the first pivot that is zero or not positive.
template <class T>
index_t execute(const factor_call<T>& call, const resources& r, executor* threads) noexcept;

}  // namespace pentad::detail
