#include "frame/opencl/operand.hpp"

#include <algorithm>

#include "frame/api/overlap.hpp"
#include "frame/opencl/runtime.hpp"

namespace pentad::opencl::detail {
namespace {

// CLBlast's kernels index with int.
constexpr index_t max_index = INT32_MAX;

cl_mem root_of(cl_mem buffer) {
    cl_mem parent = property<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
    return parent != nullptr ? parent : buffer;
}

// Its address is the offset of its first byte in the root buffer.
pentad::detail::operand footprint_of(const operand& x) {
    const size_t offset =
        property<size_t>(clGetMemObjectInfo, x.buffer, CL_MEM_OFFSET) + x.offset * x.element_size;
    return {reinterpret_cast<const void*>(offset),
            x.length,
            x.lines,
            1,
            x.ld,
            {.bytes = static_cast<std::uint8_t>(x.element_size)}};
}

}  // namespace

operand operand_of(const char* name, const buffer_view<void>& view, index_t element_size) {
    if (view.rows < 0 || view.cols < 0 || view.offset < 0)
        fail(errc::invalid_argument, {name, " is ", view.rows, " x ", view.cols, " at offset ", view.offset,
                                      "; none may be negative"});
    if (view.rows == 0 || view.cols == 0) return {name, view.buffer, element_size, 0, 0, 0, 0, false, false};

    // The stride of a single row or column is never used.
    const bool by_columns =
        (view.rows == 1 || view.row_stride == 1) && (view.cols == 1 || view.col_stride >= view.rows);
    const bool by_rows =
        (view.cols == 1 || view.col_stride == 1) && (view.rows == 1 || view.row_stride >= view.cols);
    if (!by_columns && !by_rows)
        fail(errc::invalid_argument,
             {name, " is ", view.rows, " x ", view.cols, " with strides ", view.row_stride, " and ",
              view.col_stride, "; one must be 1 and the other must span a row or column"});

    const index_t lines = by_columns ? view.cols : view.rows;
    const index_t length = by_columns ? view.rows : view.cols;
    const index_t ld = lines == 1 ? length : by_columns ? view.col_stride : view.row_stride;
    if (std::max({view.offset, lines, ld}) > max_index || view.offset + (lines - 1) * ld + length > max_index)
        fail(errc::overflow,
             {name, " reaches past element ", max_index, " of its buffer, the last that CLBlast can index"});

    return {name, view.buffer, element_size, view.offset, lines, length, ld, !by_columns, view.conjugate};
}

void check_buffer(const operand& x, cl_context context, cl_mem_flags forbidden) {
    if (x.buffer == nullptr) fail(errc::invalid_argument, {x.name, " has a null buffer"});
    if (property<cl_context>(clGetMemObjectInfo, x.buffer, CL_MEM_CONTEXT) != context)
        fail(errc::invalid_argument, {x.name, " has a buffer from another OpenCL context than the queue's"});
    if (property<cl_mem_object_type>(clGetMemObjectInfo, x.buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
        fail(errc::invalid_argument, {x.name, " has a memory object that is not a buffer"});

    const index_t needed = (x.offset + (x.lines - 1) * x.ld + x.length) * x.element_size;
    const auto held = static_cast<index_t>(property<size_t>(clGetMemObjectInfo, x.buffer, CL_MEM_SIZE));
    if (held < needed)
        fail(errc::invalid_argument, {x.name, " needs ", needed, " bytes, but its buffer has ", held});

    if (const auto flags = property<cl_mem_flags>(clGetMemObjectInfo, x.buffer, CL_MEM_FLAGS) & forbidden)
        fail(errc::invalid_argument,
             {x.name, " has a ", flags == CL_MEM_READ_ONLY ? "read" : "write", "-only buffer"});
}

void check_disjoint(const operand& output, const operand& input) {
    if (root_of(output.buffer) == root_of(input.buffer) &&
        provably_overlap(footprint_of(output), footprint_of(input)))
        fail(errc::overlap, {output.name, " overlaps ", input.name});
}

}  // namespace pentad::opencl::detail
