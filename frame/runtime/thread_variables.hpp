// The variables with which people and job scripts limit the threads of other libraries.
#pragma once

#include "os/thread_limit.hpp"

namespace pentad::detail {

/// Complaints about an unusable value are left to the library that owns the variable.
struct thread_variables {
    int openmp = 0;                // the first count in OMP_NUM_THREADS; zero if there is none
    os::thread_limit lowest = {};  // of the rest
};

thread_variables read_thread_variables() noexcept;

}  // namespace pentad::detail
