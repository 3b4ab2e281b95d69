// gemm on one PoCL context with two devices. Elements are small integers, so every sum is exact.
#include <gtest/gtest.h>

#include <array>
#include <barrier>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include <pentad/opencl.hpp>

namespace {

namespace cl = pentad::opencl;
using pentad::errc;
using pentad::index_t;

// A context of two devices, with a queue on each.
class two_devices {
public:
    explicit two_devices(cl_command_queue_properties properties = 0) {
        cl_platform_id platform = nullptr;
        std::array<cl_device_id, 2> devices{};
        cl_uint found = 0;
        clGetPlatformIDs(1, &platform, nullptr);
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices.data(), &found);
        if (found < 2)
            throw std::runtime_error("this test needs PoCL, with POCL_DEVICES=\"pthread pthread\"");
        context_ = clCreateContext(nullptr, 2, devices.data(), nullptr, nullptr, nullptr);
        for (const int i : {0, 1})
            queues[i] = clCreateCommandQueue(context_, devices[i], properties, nullptr);
    }
    two_devices(const two_devices&) = delete;
    two_devices& operator=(const two_devices&) = delete;
    ~two_devices() {
        for (cl_command_queue queue : queues) {
            clFinish(queue);
            clReleaseCommandQueue(queue);
        }
        clReleaseContext(context_);
    }

    cl_context context() const { return context_; }

    std::array<cl_command_queue, 2> queues{};

private:
    cl_context context_;
};

enum form { by_columns, by_rows, conjugated_columns, conjugated_rows };

// A matrix in the middle of a larger buffer, with a copy of the whole buffer on the host.
template <class T>
struct matrix {
    matrix(const two_devices& machine, index_t rows, index_t cols, form stored = by_columns,
           cl_mem_flags flags = CL_MEM_READ_WRITE)
        : host((rows + 3) * (cols + 3)) {
        unsigned state = rows * 31 + cols;
        // Never zero, which would let a product of one term pass without being computed.
        const auto draw = [&] {
            return static_cast<int>((state = state * 1664525 + 1013904223) >> 29U) * 2 - 7;
        };
        for (T& x : host) {
            x = draw();
            if constexpr (!std::is_floating_point_v<T>) x.imag(draw());
        }
        cl_mem buffer =
            clCreateBuffer(machine.context(), flags | CL_MEM_COPY_HOST_PTR, bytes(), host.data(), nullptr);
        view = stored == by_columns || stored == conjugated_columns
                   ? cl::col_major<T>(buffer, rows + 3, cols + 3)
                   : cl::row_major<T>(buffer, rows + 3, cols + 3);
        view = view.block(1, 2, rows, cols);
        if (stored >= conjugated_columns) view = conjugated(view);
    }
    matrix(const matrix&) = delete;
    matrix& operator=(const matrix&) = delete;
    ~matrix() { clReleaseMemObject(view.buffer); }

    size_t bytes() const { return host.size() * sizeof(T); }
    T& stored(index_t i, index_t j) { return host[view.offset + i * view.row_stride + j * view.col_stride]; }

    T value(index_t i, index_t j) {
        if constexpr (!std::is_floating_point_v<T>)
            if (view.conjugate) return std::conj(stored(i, j));
        return stored(i, j);
    }

    void poison(cl_command_queue queue) {
        for (index_t i = 0; i < view.rows; ++i)
            for (index_t j = 0; j < view.cols; ++j) stored(i, j) = NAN;
        ASSERT_EQ(
            clEnqueueWriteBuffer(queue, view.buffer, CL_TRUE, 0, bytes(), host.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
    }

    // Waits for nothing but the event, which it then releases.
    bool matches_host(cl_command_queue queue, cl_event done = nullptr) const {
        std::vector<T> device(host.size());
        const cl_int code =
            clEnqueueReadBuffer(queue, view.buffer, CL_TRUE, 0, bytes(), device.data(),
                                done != nullptr ? 1 : 0, done != nullptr ? &done : nullptr, nullptr);
        if (done != nullptr) clReleaseEvent(done);
        return code == CL_SUCCESS && device == host;
    }

    std::vector<T> host;
    cl::buffer_view<T> view;
};

// Whether the device computes the product, and changes nothing else in C's buffer.
template <class T>
bool multiplies(cl_command_queue queue, T alpha, matrix<T>& a, matrix<T>& b, T beta, matrix<T>& c) {
    cl_event done = cl::gemm(queue, alpha, a.view, b.view, beta, c.view);
    for (index_t i = 0; i < c.view.rows; ++i)
        for (index_t j = 0; j < c.view.cols; ++j) {
            T sum{};
            for (index_t p = 0; p < a.view.cols && alpha != T{}; ++p) sum += a.value(i, p) * b.value(p, j);
            c.stored(i, j) = alpha * sum + (beta == T{} ? T{} : beta * c.stored(i, j));
        }
    return done != nullptr && c.matches_host(queue, done);
}

template <class T>
bool multiplies(const two_devices& machine, int device, std::array<index_t, 3> mnk,
                std::array<form, 3> forms = {}) {
    const auto [m, n, k] = mnk;
    matrix<T> a(machine, m, k, forms[0]), b(machine, k, n, forms[1]), c(machine, m, n, forms[2]);
    return multiplies<T>(machine.queues[device], 2, a, b, -3, c);
}

template <class T>
void check_every_form(const two_devices& machine, std::array<index_t, 3> mnk, form last) {
    for (int a = 0; a <= last; ++a)
        for (int b = 0; b <= last; ++b)
            for (const form c : {by_columns, by_rows})
                EXPECT_TRUE(multiplies<T>(machine, 0, mnk, {static_cast<form>(a), static_cast<form>(b), c}))
                    << "forms " << a << b << c << ", m " << mnk[0] << ", n " << mnk[1] << ", k " << mnk[2];
}

TEST(opencl, each_queue_is_right_in_either_order) {
    for (const int first : {0, 1}) {
        const two_devices machine;
        for (const int device : {first, 1 - first, first})
            EXPECT_TRUE(multiplies<float>(machine, device, {37, 21, 45})) << first << device;
    }
}

TEST(opencl, both_queues_are_right_concurrently) {
    const two_devices machine;
    // Or one thread could be done before the other has begun.
    std::barrier together(2);
    std::vector<std::jthread> threads;
    for (const int device : {0, 1})
        threads.emplace_back([&, device] {
            for (index_t m = 30; m < 50; ++m) {
                together.arrive_and_wait();
                EXPECT_TRUE(multiplies<float>(machine, device, {m, 33, 17}));
            }
        });
}

TEST(opencl, every_layout_and_degenerate_shape) {
    const two_devices machine;
    for (const auto mnk : {std::array<index_t, 3>{19, 34, 7},
                           {1, 5, 4},
                           {5, 1, 4},
                           {5, 4, 1},
                           {1, 1, 1},
                           {5, 4, 0},
                           {1, 4, 0},
                           {0, 4, 3},
                           {4, 0, 3}})
        check_every_form<float>(machine, mnk, conjugated_columns);
}

TEST(opencl, every_conjugation_on_an_out_of_order_queue) {
    const two_devices machine(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (const auto mnk : {std::array<index_t, 3>{11, 18, 7}, {1, 3, 1}, {3, 2, 0}})
        check_every_form<std::complex<double>>(machine, mnk, conjugated_rows);
}

TEST(opencl, the_other_element_types) {
    const two_devices machine;
    EXPECT_TRUE(multiplies<double>(machine, 0, {9, 14, 23}));
    EXPECT_TRUE(multiplies<std::complex<float>>(machine, 1, {9, 14, 23}));
}

TEST(opencl, zero_scalars_hide_nan) {
    const two_devices machine;
    cl_command_queue queue = machine.queues[0];
    matrix<float> a(machine, 9, 5), b(machine, 5, 6), c(machine, 9, 6);
    c.poison(queue);
    EXPECT_TRUE(multiplies(queue, 1.0f, a, b, 0.0f, c));
    a.poison(queue);
    b.poison(queue);
    EXPECT_TRUE(multiplies(queue, 0.0f, a, b, 2.0f, c));
}

class opencl_errors : public testing::Test {
protected:
    using view = cl::buffer_view<float>;

    // Both forms of the call must refuse alike, and leave C alone.
    void expect(errc code, const std::string& message, const view& left, const view& right, const view& out) {
        pentad::status outcome;
        EXPECT_EQ(cl::gemm(queue, 1.0f, left, right, 1.0f, out, {.status = &outcome}), nullptr);
        EXPECT_EQ(outcome.code, code);
        EXPECT_TRUE(std::string(outcome.message).starts_with(message)) << outcome.message;
        EXPECT_THROW(std::ignore = cl::gemm(queue, 1.0f, left, right, 1.0f, out), pentad::error);
        EXPECT_TRUE(c.matches_host(machine.queues[0]));
    }

    // A call just short of an error must be right. `right` is part of b, and `out` part of c.
    void expect_product(matrix<float>& home, const view& left, const view& right, const view& out) {
        const auto at = [](matrix<float>& whole, const view& part, index_t i, index_t j) -> float& {
            return whole.host[part.offset + i * part.row_stride + j * part.col_stride];
        };
        cl_event done = cl::gemm(queue, 1.0f, left, right, 1.0f, out);
        for (index_t e = 0; e < out.rows * out.cols; ++e) {
            const index_t i = e % out.rows, j = e / out.rows;
            for (index_t p = 0; p < left.cols; ++p)
                at(c, out, i, j) += at(home, left, i, p) * at(b, right, p, j);
        }
        EXPECT_TRUE(c.matches_host(queue, done));
    }

    const two_devices machine;
    cl_command_queue queue = machine.queues[0];
    matrix<float> a{machine, 40, 40}, b{machine, 40, 40}, c{machine, 40, 40};
};

TEST_F(opencl_errors, a_buffer_from_another_context) {
    const two_devices other;
    const matrix<float> foreign(other, 40, 40);
    expect(errc::invalid_argument, "A has a buffer from another OpenCL context", foreign.view, b.view,
           c.view);
    expect(errc::invalid_argument, "B has a buffer from another OpenCL context", a.view, foreign.view,
           c.view);
    expect(errc::invalid_argument, "C has a buffer from another OpenCL context", a.view, b.view,
           foreign.view);
}

TEST_F(opencl_errors, a_buffer_one_element_too_small) {
    view last = cl::col_major<float>(c.view.buffer, 40, 40);
    last.offset = 43 * 43 - 40 * 40 + 1;
    expect(errc::invalid_argument, "C needs 7400 bytes, but its buffer has 7396", a.view, b.view, last);
    last.buffer = b.view.buffer;
    expect(errc::invalid_argument, "B needs 7400 bytes", a.view, last, c.view);
    --last.offset;
    expect_product(a, a.view, last, c.view);
}

TEST_F(opencl_errors, shapes_and_strides) {
    expect(errc::shape_mismatch, "A is 40 x 39, B is 40 x 40", a.view.block(0, 0, 40, 39), b.view, c.view);
    expect(errc::invalid_argument, "A is -1 x 40", a.view.block(0, 0, -1, 40), b.view, c.view);
    expect(errc::invalid_argument, "C is 40 x 40 with strides 1 and 39", a.view, b.view,
           cl::col_major<float>(c.view.buffer, 40, 40, 39));
    expect(errc::overflow, "B reaches past", a.view, cl::col_major<float>(b.view.buffer, 40, 40, INT64_MAX),
           c.view);
}

TEST_F(opencl_errors, missing_or_protected_objects) {
    expect(errc::invalid_argument, "A has a null buffer", cl::col_major<float>(nullptr, 40, 40), b.view,
           c.view);
    const matrix<float> read_only(machine, 40, 40, by_columns, CL_MEM_READ_ONLY);
    const matrix<float> write_only(machine, 40, 40, by_columns, CL_MEM_WRITE_ONLY);
    expect(errc::invalid_argument, "C has a read-only buffer", a.view, b.view, read_only.view);
    expect(errc::invalid_argument, "C has a write-only buffer", a.view, b.view, write_only.view);
    expect(errc::invalid_argument, "A has a write-only buffer", write_only.view, b.view, c.view);
    queue = nullptr;
    expect(errc::invalid_argument, "the queue is null", a.view, b.view, c.view);
}

TEST_F(opencl_errors, overlap_is_exact) {
    const view right = b.view.block(0, 0, 8, 8);
    const view out = c.view.block(10, 10, 8, 8);
    expect(errc::overlap, "C overlaps A", c.view.block(3, 3, 8, 8), right, out);
    expect(errc::overlap, "C overlaps B", right, transposed(c.view.block(17, 17, 8, 8)), out);

    const cl_buffer_region region{1024, 4096};
    cl_mem part = clCreateSubBuffer(c.view.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    view alias = out;
    alias.buffer = part;
    alias.offset -= 1024 / sizeof(float);
    expect(errc::overlap, "C overlaps A", alias, right, out);
    clReleaseMemObject(part);

    for (const view& neighbour :
         {c.view.block(2, 10, 8, 8), c.view.block(18, 10, 8, 8), c.view.block(10, 2, 8, 8)})
        expect_product(c, neighbour, right, out);
}

}  // namespace
