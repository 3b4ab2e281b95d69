// ?gemm, and the routines that have its arguments. A tiny product spends as long here as in its kernel.
#include "frame/blas/routine.hpp"

namespace pentad::blas {
namespace {

template <class T>
[[gnu::always_inline]] inline void gemm(routine self, const gemm_arguments<T>& x) {
    if (const int position = x.first_invalid()) [[unlikely]]
        return self.report_invalid(position);
    unchecked::gemm(x.as_product());
}

/// Whether the flag begins with its letter.
[[gnu::always_inline]] inline bool is_usual(const char* flag) {
    const int lower_case = *flag | 0x20;
    return __builtin_expect(lower_case == 'n', 1) || lower_case == 't' || lower_case == 'c';
}

[[gnu::always_inline]] inline int usual_trans_flag(const char* flag) {
    const int lower_case = *flag | 0x20;
    return lower_case == 'n' ? PENTAD_NO_TRANS : lower_case == 't' ? PENTAD_TRANS : PENTAD_CONJ_TRANS;
}

template <class T, class Int, class Sum = sum_t<T>>
[[gnu::cold, gnu::noinline]] void unusual_fortran_gemm(const char* transa, const char* transb, const Int* m,
                                                       const Int* n, const Int* k, const Sum* alpha,
                                                       const T* a, const Int* lda, const T* b, const Int* ldb,
                                                       const Sum* beta, Sum* c, const Int* ldc,
                                                       routine self) {
    gemm<T>(self, {PENTAD_COL_MAJOR, trans_flag(transa), trans_flag(transb), *m, *n, *k, *alpha, a, *lda, b,
                   *ldb, *beta, c, *ldc});
}

}  // namespace

#define PENTAD_FORTRAN_GEMM(symbol, self, Int, T)                                                            \
    PENTAD_SYMBOL symbol(const char* transa, const char* transb, const Int* m, const Int* n, const Int* k,   \
                         const sum_t<T>* alpha, const T* a, const Int* lda, const T* b, const Int* ldb,      \
                         const sum_t<T>* beta, sum_t<T>* c, const Int* ldc) {                                \
        if (!is_usual(transa) || !is_usual(transb)) [[unlikely]]                                             \
            return unusual_fortran_gemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, self); \
        gemm<T>(self, {PENTAD_COL_MAJOR, usual_trans_flag(transa), usual_trans_flag(transb), *m, *n, *k,     \
                       *alpha, a, *lda, b, *ldb, *beta, c, *ldc});                                           \
    }

#define PENTAD_CBLAS_GEMM(symbol, self, Int, T)                                                              \
    PENTAD_SYMBOL symbol(int layout, int transa, int transb, Int m, Int n, Int k,                            \
                         cblas_scalar<sum_t<T>> alpha, const T* a, Int lda, const T* b, Int ldb,             \
                         cblas_scalar<sum_t<T>> beta, sum_t<T>* c, Int ldc) {                                \
        gemm<T>(self,                                                                                        \
                {layout, transa, transb, m, n, k, value_of(alpha), a, lda, b, ldb, value_of(beta), c, ldc}); \
    }

PENTAD_ROUTINE(GEMM, sgemm, float)
PENTAD_ROUTINE(GEMM, dgemm, double)
PENTAD_ROUTINE(GEMM, cgemm, cfloat)
PENTAD_ROUTINE(GEMM, zgemm, cdouble)
// The 3m method saves a quarter of the multiplications, but is less accurate. These are plain gemm.
PENTAD_ROUTINE(GEMM, cgemm3m, cfloat)
PENTAD_ROUTINE(GEMM, zgemm3m, cdouble)
PENTAD_ROUTINE(GEMM, sbgemm, bfloat16)
PENTAD_MKL_NAMES(PENTAD_CBLAS_GEMM, gemm_bf16bf16f32, bfloat16)

}  // namespace pentad::blas
