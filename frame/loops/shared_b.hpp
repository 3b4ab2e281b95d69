// The five loops on several threads, which share each packed panel of B.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad {
class executor;
}

namespace pentad::detail {

/// Returns false, with nothing done, if there is no workspace to be had.
template <class Sum>
bool run_with_shared_b(const job<Sum>& work, executor* threads) noexcept;

}  // namespace pentad::detail
