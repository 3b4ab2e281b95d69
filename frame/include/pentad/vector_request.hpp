// How the functions of <pentad/vectors.hpp> reach the library. Nothing here is for programs to name.
#pragma once

#include <pentad/context.hpp>
#include <pentad/view.hpp>

namespace pentad::detail {

/// Programs hold these values, so a new one goes at the end.
enum class vector_operation : std::uint8_t {
    // clang-format off
    copy, swap, scal, scal_by_real, axpy, axpby, rot, rotm,
    dot, dsdot, sdsdot, asum, nrm2, iamax,
    gemv, symv, hemv, trmv, trsv, ger, syr, her, syr2, her2
    // clang-format on
};

/// An operation on one vector has only x. rot has its cosine and sine as alpha and beta.
template <class T>
struct vector_request {
    vector_operation op;
    T alpha = {};
    vector_view<const T> x = {};
    T beta = {};
    vector_view<const T> y = {};
    matrix_view<const T> a = {};
    triangle half = triangle::lower;
    bool unit_diagonal = false;
};

/// Writes the result of dot, asum or nrm2 to `value`, and returns that of iamax. That is -1 after an error.
template <class T>
PENTAD_API index_t perform_on_vectors(const vector_request<T>& what, T* value, const options& how);

}  // namespace pentad::detail
