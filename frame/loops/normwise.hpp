// Products that multiply less. frame/plan/normwise_plan.hpp says how they fit the five loops.
#pragma once

#include "frame/loops/engine.hpp"

namespace pentad::detail {

/// Returns false, with nothing written, if the values are for the ordinary method alone.
bool try_normwise(const problem& p, const plan& how, const resources& r, executor* threads) noexcept;

}  // namespace pentad::detail
