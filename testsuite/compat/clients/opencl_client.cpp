// A program for libpentad-opencl of release 1.0, which calls it for each element type.
#include <pentad/opencl.hpp>

#include "check.h"

namespace {

namespace cl = pentad::opencl;

template <class T>
void multiply(cl_context context, cl_command_queue queue, const char* type) {
    // The row A, the column B and then C.
    T host[] = {1, 2, 3, 4, 5};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof host, host, nullptr);
    const auto all = cl::col_major<T>(buffer, 5, 1);
    const auto a = transposed(all.block(0, 0, 2, 1)), b = all.block(2, 0, 2, 1), c = all.block(4, 0, 1, 1);
    cl_event done = cl::gemm(queue, 2, a, b, 3, c);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof host, host, 1, &done, nullptr);
    clReleaseEvent(done);
    check(host[4] == T{37}, type);

    pentad::status outcome;
    pentad::errc caught = pentad::errc::ok;
    try {
        done = cl::gemm(queue, 2, a, a, 3, c, {.status = &outcome});
        done = cl::gemm(nullptr, 2, a, b, 3, c);
    } catch (const pentad::error& thrown) {
        caught = thrown.code();
    }
    check(done == nullptr && outcome.code == pentad::errc::shape_mismatch &&
              caught == pentad::errc::invalid_argument,
          "errors, as a status and as an exception");
    clReleaseMemObject(buffer);
}

}  // namespace

int main() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS)
        return std::puts("Bail out! This test needs PoCL."), 1;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    multiply<float>(context, queue, "float");
    multiply<double>(context, queue, "double");
    multiply<std::complex<float>>(context, queue, "complex float");
    multiply<std::complex<double>>(context, queue, "complex double");
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return end_checks();
}
