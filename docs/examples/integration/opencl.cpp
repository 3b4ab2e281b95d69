// gemm on a queue and buffers that the program owns.
#define CL_TARGET_OPENCL_VERSION 120
#include <cstdio>

#include <pentad/opencl.hpp>

int main() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) {
        std::fputs("no OpenCL device\n", stderr);
        return 1;
    }
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);

    float a[] = {1, 2, 3, 4, 5, 6};
    float b[] = {7, 8, 9, 10, 11, 12};
    float c[4] = {};
    cl_mem a_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof a, a, nullptr);
    cl_mem b_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof b, b, nullptr);
    cl_mem c_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof c, nullptr, nullptr);

    namespace cl = pentad::opencl;
    cl_event done =
        cl::gemm(queue, 1.0f, cl::row_major<float>(a_buffer, 2, 3), cl::row_major<float>(b_buffer, 3, 2),
                 0.0f, cl::row_major<float>(c_buffer, 2, 2));
    clEnqueueReadBuffer(queue, c_buffer, CL_TRUE, 0, sizeof c, c, 1, &done, nullptr);
    std::printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);

    clReleaseEvent(done);
    for (cl_mem buffer : {a_buffer, b_buffer, c_buffer}) clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
