// gemm over CLBlast. Nothing is cached here; CLBlast keeps its programs by context and device.
#include <clblast.h>

#include <algorithm>

#include "frame/opencl/operand.hpp"
#include "frame/opencl/runtime.hpp"

namespace pentad::opencl {
namespace detail {
namespace {

void succeed_in_clblast(clblast::StatusCode code) {
    if (code == clblast::StatusCode::kNoDoublePrecision)
        fail(errc::unavailable, {"the queue's device has no double precision"});
    succeed(static_cast<cl_int>(code), "CLBlast");
}

// Scratch buffers are filled by commands of their own, which an out-of-order queue would not wait for.
void barrier(cl_command_queue queue) {
    succeed(clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr), "clEnqueueBarrierWithWaitList");
}

owned_buffer scratch(cl_context context, size_t bytes) {
    cl_int code = CL_SUCCESS;
    owned_buffer buffer(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &code));
    succeed(code, "clCreateBuffer");
    return buffer;
}

clblast::Transpose transposition(const operand& x, const operand& c) {
    if (x.by_rows == c.by_rows) return clblast::Transpose::kNo;
    return x.conjugate ? clblast::Transpose::kConjugate : clblast::Transpose::kYes;
}

// BLAS conjugates only what it also transposes, so any other conjugate becomes a copy in the other layout.
template <class T>
owned_buffer copy_if_only_conjugated(cl_command_queue queue, cl_context context, operand& x,
                                     const operand& c) {
    if (!x.conjugate || x.by_rows != c.by_rows) return nullptr;
    owned_buffer copy = scratch(context, x.lines * x.length * sizeof(T));
    succeed_in_clblast(clblast::Omatcopy(clblast::Layout::kColMajor, clblast::Transpose::kYes, x.length,
                                         x.lines, T{1}, x.buffer, x.offset, x.ld, copy.get(), 0, x.lines,
                                         &queue));
    barrier(queue);
    x = {x.name, copy.get(), sizeof(T), 0, x.length, x.lines, x.lines, !x.by_rows, true};
    return copy;
}

template <class T>
cl_event multiply(cl_command_queue queue, index_t k, T alpha, const operand& a, const operand& b, T beta,
                  const operand& c) {
    cl_event done = nullptr;
    succeed_in_clblast(clblast::Gemm(
        c.by_rows ? clblast::Layout::kRowMajor : clblast::Layout::kColMajor, transposition(a, c),
        transposition(b, c), c.by_rows ? c.lines : c.length, c.by_rows ? c.length : c.lines, k, alpha,
        a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, beta, c.buffer, c.offset, c.ld, &queue, &done));
    return done;
}

// C = beta C, as a product of zeros: CLBlast refuses k = 0, and reads A and B even when alpha is 0.
template <class T>
cl_event scale(cl_command_queue queue, cl_context context, T beta, const operand& c) {
    const index_t rows = c.by_rows ? c.lines : c.length;
    const index_t cols = c.by_rows ? c.length : c.lines;
    const size_t bytes = std::max(rows, cols) * sizeof(T);
    const owned_buffer zeros = scratch(context, bytes);
    const T zero{};
    succeed(clEnqueueFillBuffer(queue, zeros.get(), &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr),
            "clEnqueueFillBuffer");
    barrier(queue);
    return multiply(queue, 1, zero, operand_of("A", {zeros.get(), 0, rows, 1, 1}, sizeof(T)),
                    operand_of("B", {zeros.get(), 0, 1, cols, 1, 1}, sizeof(T)), beta, c);
}

template <class T>
operand describe(const char* name, const buffer_view<T>& x) {
    const bool conjugate = x.conjugate && !std::is_floating_point_v<T>;
    return operand_of(name, {x.buffer, x.offset, x.rows, x.cols, x.row_stride, x.col_stride, conjugate},
                      sizeof(T));
}

template <class T>
cl_event check_and_enqueue(cl_command_queue queue, T alpha, const buffer_view<T>& a_view,
                           const buffer_view<T>& b_view, T beta, const buffer_view<T>& c_view) {
    if (queue == nullptr) fail(errc::invalid_argument, {"the queue is null"});
    operand a = describe("A", a_view);
    operand b = describe("B", b_view);
    const operand c = describe("C", c_view);
    if (a_view.cols != b_view.rows || a_view.rows != c_view.rows || b_view.cols != c_view.cols)
        fail(errc::shape_mismatch, {"A is ", a_view.rows, " x ", a_view.cols, ", B is ", b_view.rows, " x ",
                                    b_view.cols, " and C is ", c_view.rows, " x ", c_view.cols});
    if (c.conjugate) fail(errc::invalid_argument, {"C is an output, and cannot be conjugated"});

    if (c.lines == 0) {
        cl_event done = nullptr;
        succeed(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &done), "clEnqueueMarkerWithWaitList");
        return done;
    }

    cl_context context = property<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    check_buffer(c, context, CL_MEM_READ_ONLY | (beta == T{} ? 0 : CL_MEM_WRITE_ONLY));
    if (a_view.cols == 0 || alpha == T{}) return scale(queue, context, beta, c);

    for (const operand& input : {a, b}) {
        check_buffer(input, context, CL_MEM_WRITE_ONLY);
        check_disjoint(c, input);
    }
    const owned_buffer a_copy = copy_if_only_conjugated<T>(queue, context, a, c);
    const owned_buffer b_copy = copy_if_only_conjugated<T>(queue, context, b, c);
    return multiply(queue, a_view.cols, alpha, a, b, beta, c);
}

}  // namespace
}  // namespace detail

template <class T>
cl_event gemm(cl_command_queue queue, std::type_identity_t<T> alpha, const buffer_view<T>& a,
              const buffer_view<T>& b, std::type_identity_t<T> beta, const buffer_view<T>& c,
              const options& how) {
    return pentad::detail::reporting_to(
        how.status, [&] { return detail::check_and_enqueue(queue, alpha, a, b, beta, c); });
}

template <class T>
using view = const buffer_view<T>&;
using cfloat = std::complex<float>;
using cdouble = std::complex<double>;

template cl_event gemm(cl_command_queue, float, view<float>, view<float>, float, view<float>, const options&);
template cl_event gemm(cl_command_queue, double, view<double>, view<double>, double, view<double>,
                       const options&);
template cl_event gemm(cl_command_queue, cfloat, view<cfloat>, view<cfloat>, cfloat, view<cfloat>,
                       const options&);
template cl_event gemm(cl_command_queue, cdouble, view<cdouble>, view<cdouble>, cdouble, view<cdouble>,
                       const options&);

}  // namespace pentad::opencl
