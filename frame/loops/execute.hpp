// For those in this folder that make a job of their own.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad {
class executor;
}

namespace pentad::detail {

/// Short of memory, it runs on one thread in the static reserve.
template <class Sum>
void run_job(const job<Sum>& work, executor* threads) noexcept;

}  // namespace pentad::detail
