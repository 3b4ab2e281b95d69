// A buffer_view in the terms of BLAS, and the checks that it passes before anything is enqueued.
#pragma once

#include <pentad/opencl.hpp>

namespace pentad::opencl::detail {

/// A matrix stored as `lines` runs of `length` elements, which start `ld` elements apart.
struct operand {
    const char* name;
    cl_mem buffer;
    index_t element_size;
    index_t offset;
    index_t lines;
    index_t length;
    index_t ld;
    bool by_rows;  // the lines are rows
    bool conjugate;
};

/// Throws unless BLAS can describe the view and CLBlast can index it. The element type does not matter.
operand operand_of(const char* name, const buffer_view<void>& view, index_t element_size);

/// Throws unless the buffer belongs to the context, holds the whole matrix and lacks the `forbidden` flags.
void check_buffer(const operand& x, cl_context context, cl_mem_flags forbidden);

/// Throws if the two share an element, also through different sub-buffers.
void check_disjoint(const operand& output, const operand& input);

}  // namespace pentad::opencl::detail
