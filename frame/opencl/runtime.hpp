// Errors and ownership for calls into OpenCL.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <type_traits>

#include "frame/api/failure.hpp"

namespace pentad::opencl::detail {

using pentad::detail::fail;

/// For the codes of OpenCL and of CLBlast, which extends them.
inline void succeed(cl_int code, const char* function) {
    if (code == CL_SUCCESS) return;
    const bool shortage = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
                          code == CL_OUT_OF_HOST_MEMORY;
    fail(shortage ? errc::out_of_memory : errc::unavailable, {function, " failed with code ", code});
}

/// One answer from a clGet...Info function.
template <class Value, class Object>
Value property(cl_int (*get)(Object, cl_uint, size_t, void*, size_t*), Object object, cl_uint name) {
    Value value{};
    succeed(get(object, name, sizeof(Value), &value, nullptr), "a query of an OpenCL object");
    return value;
}

struct release_buffer {
    void operator()(cl_mem buffer) const noexcept { clReleaseMemObject(buffer); }
};

/// It may be dropped early: OpenCL keeps a buffer until the commands that use it have run.
using owned_buffer = std::unique_ptr<std::remove_pointer_t<cl_mem>, release_buffer>;

}  // namespace pentad::opencl::detail
