// Microkernels of odd sizes in the public contract. They hold the loops to their side of the kernel contract.
#pragma once

#include <span>
#include <string>
#include <thread>
#include <vector>

#include "kernels/method.hpp"

namespace pentad::test {

/// For the four floating-point types, adapted to methods.
std::span<const detail::method* const> scalar_kernels();

struct kernel_call {
    std::thread::id thread;
    auxinfo_t own;  // the call's operands, as a hint would name them
    auxinfo_t next;
    index_t k;
};

/// While it lives, the scalar kernels report to it. There is at most one at a time.
class call_recorder {
public:
    call_recorder();
    call_recorder(const call_recorder&) = delete;
    call_recorder& operator=(const call_recorder&) = delete;
    ~call_recorder();

    std::vector<kernel_call> calls;
};

/// The first rule that a caller of a scalar kernel has broken since this was last asked, or null.
const char* take_broken_rule();

}  // namespace pentad::test
