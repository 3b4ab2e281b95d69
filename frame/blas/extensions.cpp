// Batches and 8-bit integers, with MKL's signatures.
#include <utility>

#include "frame/blas/symbol.hpp"

namespace pentad::blas {
namespace {

/// Checks every group before it computes any, so that an error leaves every C untouched.
template <class T>
int grouped_batch(int layout, const int* transa, const int* transb, integer_array m, integer_array n,
                  integer_array k, const T* alpha, const T* const* a, integer_array lda, const T* const* b,
                  integer_array ldb, const T* beta, T* const* c, integer_array ldc, index_t group_count,
                  integer_array group_size) {
    const auto group = [&](index_t g) -> gemm_arguments<T> {
        return {layout,  transa[g], transb[g], m[g],   n[g],    k[g],    alpha[g],
                nullptr, lda[g],    nullptr,   ldb[g], beta[g], nullptr, ldc[g]};
    };
    if (!is_layout(layout)) return 1;
    if (group_count < 0) return 15;
    for (index_t g = 0; g < group_count; ++g) {
        if (const int position = group(g).first_invalid()) return position;
        if (group_size[g] < 0) return 16;
    }
    if (layout == PENTAD_ROW_MAJOR) std::swap(a, b);
    index_t first = 0;
    for (index_t g = 0; g < group_count; first += group_size[g++]) {
        const auto from_first = [first](auto* array) { return array != nullptr ? array + first : nullptr; };
        unchecked::gemm_batch<T>(group(g).as_product(),
                                 {group_size[g], {from_first(a)}, {from_first(b)}, {from_first(c)}});
    }
    return 0;
}

template <class T>
int strided_batch(int layout, int transa, int transb, index_t m, index_t n, index_t k, T alpha, const T* a,
                  index_t lda, index_t stride_a, const T* b, index_t ldb, index_t stride_b, T beta, T* c,
                  index_t ldc, index_t stride_c, index_t count) {
    const gemm_arguments<T> x = {layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc};
    // Each stride follows its leading dimension, and moves the later arguments along.
    const pentad_status invalid = x.first_invalid();
    if (invalid != PENTAD_OK && invalid <= PENTAD_INVALID_LDA) return invalid;
    if (stride_a < 0) return 10;
    if (invalid == PENTAD_INVALID_LDB) return 12;
    if (stride_b < 0) return 13;
    if (invalid == PENTAD_INVALID_LDC) return 16;
    if (stride_c < (count > 1 && m > 0 && n > 0 ? 1 : 0)) return 17;
    if (count < 0) return 18;
    if (layout == PENTAD_ROW_MAJOR) std::swap(stride_a, stride_b);
    unchecked::gemm_batch<T>(x.as_product(),
                             {count, {.stride = stride_a}, {.stride = stride_b}, {.stride = stride_c}});
    return 0;
}

enum : int { row_offset = 171, col_offset, fixed_offset };

/// In a row-major call it is A that is unsigned, so after the swap the left operand is always the signed one.
int integer_gemm(int layout, int transa, int transb, int offset_kind, index_t m, index_t n, index_t k,
                 float alpha, const int8* a, index_t lda, int8 a_offset, const int8* b, index_t ldb,
                 int8 b_offset, float beta, std::int32_t* c, index_t ldc, const std::int32_t* offsets) {
    const gemm_arguments<int8> x = {layout, transa, transb, m, n, k, 1, a, lda, b, ldb, 0, c, ldc};
    const pentad_status invalid = x.first_invalid();
    if (invalid != PENTAD_OK && invalid <= PENTAD_INVALID_TRANSB) return invalid;
    if (offset_kind < row_offset || offset_kind > fixed_offset) return 4;
    if (invalid == PENTAD_INVALID_LDB) return 13;
    if (invalid == PENTAD_INVALID_LDC) return 17;
    if (invalid != PENTAD_OK) return invalid + 1;

    strided<const std::int32_t> added = {offsets, offset_kind == col_offset, offset_kind == row_offset};
    if (layout == PENTAD_ROW_MAJOR) {
        added = added.transposed();
        std::swap(a_offset, b_offset);
    }
    unchecked::offset_gemm({x.as_product(), alpha, beta, a_offset, b_offset, added});
    return 0;
}

}  // namespace

#define PENTAD_GROUPED_BATCH(symbol, in, self, T)                                                           \
    PENTAD_SYMBOL symbol(int layout, const int* transa, const int* transb, in::integers m, in::integers n,  \
                         in::integers k, const T* alpha, const T* const* a, in::integers lda,               \
                         const T* const* b, in::integers ldb, const T* beta, T* const* c, in::integers ldc, \
                         in::integer group_count, in::integers group_size) {                                \
        self.call<grouped_batch<T>>(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,   \
                                    group_count, group_size);                                               \
    }

#define PENTAD_STRIDED_BATCH(symbol, in, self, T)                                                            \
    PENTAD_SYMBOL symbol(int layout, int transa, int transb, in::integer m, in::integer n, in::integer k,    \
                         in::scalar<T> alpha, const T* a, in::integer lda, in::integer stride_a, const T* b, \
                         in::integer ldb, in::integer stride_b, in::scalar<T> beta, T* c, in::integer ldc,   \
                         in::integer stride_c, in::integer count) {                                          \
        self.call<strided_batch<T>>(layout, transa, transb, m, n, k, alpha, a, lda, stride_a, b, ldb,        \
                                    stride_b, beta, c, ldc, stride_c, count);                                \
    }

#define PENTAD_INTEGER_GEMM(symbol, in, self, T)                                                            \
    PENTAD_SYMBOL symbol(int layout, int transa, int transb, int offset_kind, in::integer m, in::integer n, \
                         in::integer k, float alpha, const T* a, in::integer lda, T a_offset, const T* b,   \
                         in::integer ldb, T b_offset, float beta, std::int32_t* c, in::integer ldc,         \
                         const std::int32_t* offsets) {                                                     \
        self.call<integer_gemm>(layout, transa, transb, offset_kind, m, n, k, alpha, a, lda, a_offset, b,   \
                                ldb, b_offset, beta, c, ldc, offsets);                                      \
    }

#define PENTAD_BATCH_ROUTINES(prefix, T)                            \
    PENTAD_CBLAS_NAMES(PENTAD_GROUPED_BATCH, prefix##gemm_batch, T) \
    PENTAD_CBLAS_NAMES(PENTAD_STRIDED_BATCH, prefix##gemm_batch_strided, T)

PENTAD_BATCH_ROUTINES(s, float)
PENTAD_BATCH_ROUTINES(d, double)
PENTAD_BATCH_ROUTINES(c, cfloat)
PENTAD_BATCH_ROUTINES(z, cdouble)
PENTAD_MKL_NAMES(PENTAD_INTEGER_GEMM, gemm_s8u8s32, int8)

}  // namespace pentad::blas
