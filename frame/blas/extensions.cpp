// Batches and 8-bit integers, with MKL's signatures.
#include <utility>

#include "frame/blas/routine.hpp"

namespace pentad::blas {
namespace {

/// Checks every group before it computes any, so that an error leaves every C untouched.
template <class T, class Int>
void grouped_batch(routine self, int layout, const int* transa, const int* transb, const Int* m, const Int* n,
                   const Int* k, const T* alpha, const T* const* a, const Int* lda, const T* const* b,
                   const Int* ldb, const T* beta, T* const* c, const Int* ldc, Int group_count,
                   const Int* group_size) {
    const auto group = [&](Int g) -> gemm_arguments<T> {
        return {layout,  transa[g], transb[g], m[g],   n[g],    k[g],    alpha[g],
                nullptr, lda[g],    nullptr,   ldb[g], beta[g], nullptr, ldc[g]};
    };
    if (!is_layout(layout)) return self.report_invalid(1);
    if (group_count < 0) return self.report_invalid(15);
    for (Int g = 0; g < group_count; ++g) {
        if (const int position = group(g).first_invalid()) return self.report_invalid(position);
        if (group_size[g] < 0) return self.report_invalid(16);
    }
    if (layout == PENTAD_ROW_MAJOR) std::swap(a, b);
    index_t first = 0;
    for (Int g = 0; g < group_count; first += group_size[g++]) {
        const auto from_first = [first](auto* array) { return array != nullptr ? array + first : nullptr; };
        unchecked::gemm_batch<T>(group(g).as_product(),
                                 {group_size[g], {from_first(a)}, {from_first(b)}, {from_first(c)}});
    }
}

template <class T>
void strided_batch(routine self, const gemm_arguments<T>& x, index_t stride_a, index_t stride_b,
                   index_t stride_c, index_t count) {
    // Each stride follows its leading dimension, and moves the later arguments along.
    const pentad_status invalid = x.first_invalid();
    if (invalid != PENTAD_OK && invalid <= PENTAD_INVALID_LDA) return self.report_invalid(invalid);
    if (stride_a < 0) return self.report_invalid(10);
    if (invalid == PENTAD_INVALID_LDB) return self.report_invalid(12);
    if (stride_b < 0) return self.report_invalid(13);
    if (invalid == PENTAD_INVALID_LDC) return self.report_invalid(16);
    if (stride_c < (count > 1 && x.m > 0 && x.n > 0 ? 1 : 0)) return self.report_invalid(17);
    if (count < 0) return self.report_invalid(18);
    if (x.layout == PENTAD_ROW_MAJOR) std::swap(stride_a, stride_b);
    unchecked::gemm_batch<T>(x.as_product(),
                             {count, {.stride = stride_a}, {.stride = stride_b}, {.stride = stride_c}});
}

enum : int { row_offset = 171, col_offset, fixed_offset };

/// In a row-major call it is A that is unsigned, so after the swap the left operand is always the signed one.
void integer_gemm(routine self, const gemm_arguments<int8>& x, int offset_kind, float alpha, int8 a_offset,
                  int8 b_offset, float beta, const std::int32_t* offsets) {
    const pentad_status invalid = x.first_invalid();
    if (invalid != PENTAD_OK && invalid <= PENTAD_INVALID_TRANSB) return self.report_invalid(invalid);
    if (offset_kind < row_offset || offset_kind > fixed_offset) return self.report_invalid(4);
    if (invalid == PENTAD_INVALID_LDB) return self.report_invalid(13);
    if (invalid == PENTAD_INVALID_LDC) return self.report_invalid(17);
    if (invalid != PENTAD_OK) return self.report_invalid(invalid + 1);

    strided<const std::int32_t> added = {offsets, offset_kind == col_offset, offset_kind == row_offset};
    if (x.layout == PENTAD_ROW_MAJOR) {
        added = added.transposed();
        std::swap(a_offset, b_offset);
    }
    unchecked::offset_gemm({x.as_product(), alpha, beta, a_offset, b_offset, added});
}

}  // namespace

#define PENTAD_GROUPED_BATCH(symbol, self, Int, T)                                                           \
    PENTAD_SYMBOL symbol(int layout, const int* transa, const int* transb, const Int* m, const Int* n,       \
                         const Int* k, const T* alpha, const T* const* a, const Int* lda, const T* const* b, \
                         const Int* ldb, const T* beta, T* const* c, const Int* ldc, Int group_count,        \
                         const Int* group_size) {                                                            \
        grouped_batch(self, layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,            \
                      group_count, group_size);                                                              \
    }

#define PENTAD_STRIDED_BATCH(symbol, self, Int, T)                                                       \
    PENTAD_SYMBOL symbol(int layout, int transa, int transb, Int m, Int n, Int k, cblas_scalar<T> alpha, \
                         const T* a, Int lda, Int stride_a, const T* b, Int ldb, Int stride_b,           \
                         cblas_scalar<T> beta, T* c, Int ldc, Int stride_c, Int count) {                 \
        strided_batch<T>(                                                                                \
            self,                                                                                        \
            {layout, transa, transb, m, n, k, value_of(alpha), a, lda, b, ldb, value_of(beta), c, ldc},  \
            stride_a, stride_b, stride_c, count);                                                        \
    }

#define PENTAD_INTEGER_GEMM(symbol, self, Int, T)                                                        \
    PENTAD_SYMBOL symbol(int layout, int transa, int transb, int offset_kind, Int m, Int n, Int k,       \
                         float alpha, const T* a, Int lda, T a_offset, const T* b, Int ldb, T b_offset,  \
                         float beta, std::int32_t* c, Int ldc, const std::int32_t* offsets) {            \
        integer_gemm(self, {layout, transa, transb, m, n, k, 1, a, lda, b, ldb, 0, c, ldc}, offset_kind, \
                     alpha, a_offset, b_offset, beta, offsets);                                          \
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
