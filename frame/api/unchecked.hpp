// The entry points for callers that have checked the arguments the BLAS way: libpentad_blas and the C
// functions. They use the default context and keep the reference BLAS's quick returns. They are exported for
// the overlay of the same build alone.
#pragma once

#include <atomic>

#include <pentad/request.hpp>

#include "frame/factor/calls.hpp"
#include "frame/plan/problem.hpp"
#include "frame/vectors/calls.hpp"

namespace pentad::detail::unchecked {

/// For the four BLAS types and the 16-bit floats. C has a unit row stride.
template <class T>
PENTAD_API void gemm(const product<T>& p) noexcept;

template <class T>
PENTAD_API void gemm_batch(const product<T>& shape, const batch& items) noexcept;

template <class T>
PENTAD_API void perform(const request<T>& r) noexcept;

template <class T>
PENTAD_API vector_result<T> perform(const vector_call<T>& call) noexcept;

template <class T>
PENTAD_API void perform(const matrix_call<T>& call) noexcept;

/// Returns LAPACK's `info`.
template <class T>
PENTAD_API index_t perform(const factor_call<T>& call) noexcept;

/// The default context's kernels, if the overlay may call them itself. Null before the first call.
PENTAD_API extern constinit std::atomic<const vector_set*> plain_vectors;

/// C = alpha (A + a_offset) (B + b_offset) + beta C + offsets, with ties rounded away from zero.
/// A is signed and B unsigned.
struct offset_product {
    product<int8> shape;  // its scalars are not used
    float alpha, beta;
    std::int32_t a_offset, b_offset;
    strided<const std::int32_t> offsets;
};

PENTAD_API void offset_gemm(const offset_product& x) noexcept;

}  // namespace pentad::detail::unchecked
