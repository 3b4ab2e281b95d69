// ?gemm, and the routines that have its arguments. A tiny product spends as long here as in its kernel.
#include "frame/blas/symbol.hpp"

namespace pentad::blas {
namespace {

template <class T, class Sum = sum_t<T>>
int gemm(int layout, int transa, int transb, index_t m, index_t n, index_t k, Sum alpha, const T* a,
         index_t lda, const T* b, index_t ldb, Sum beta, Sum* c, index_t ldc) {
    const gemm_arguments<T> x = {layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc};
    if (const int position = x.first_invalid()) return position;
    unchecked::gemm(x.as_product());
    return 0;
}

/// Returns 0 if it has computed the product. It need not say what is wrong, so its checks take fewer steps.
template <class T, class Sum = sum_t<T>>
[[gnu::always_inline]] inline int usual_gemm(int layout, int transa, int transb, index_t m, index_t n,
                                             index_t k, Sum alpha, const T* a, index_t lda, const T* b,
                                             index_t ldb, Sum beta, Sum* c, index_t ldc) {
    const auto ordinal = [](int trans) { return static_cast<unsigned>(trans) - PENTAD_NO_TRANS; };
    if ((ordinal(transa) | ordinal(transb)) > ordinal(conj_no_trans) || (m | n | k) < 0) return -1;
    // Each use is a copy in which the compiler knows the flags.
    const auto with_flags = [&](int order, int of_a, int of_b) __attribute__((always_inline)) {
        const gemm_arguments<T> x = {order, of_a, of_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc};
        if (!x.op_a().lines_fit() || !x.op_b().lines_fit() || !x.op_c().lines_fit()) return -1;
        unchecked::gemm(x.as_product());
        return 0;
    };
    if (layout == PENTAD_ROW_MAJOR) return with_flags(PENTAD_ROW_MAJOR, transa, transb);
    if (layout != PENTAD_COL_MAJOR) return -1;
    if (transa == PENTAD_NO_TRANS) [[likely]]
        return with_flags(PENTAD_COL_MAJOR, PENTAD_NO_TRANS, transb);
    return with_flags(PENTAD_COL_MAJOR, transa, transb);
}

}  // namespace

#define PENTAD_GEMM(symbol, in, self, T)                                                                    \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::trans transa, in::trans transb, in::integer m,     \
                         in::integer n, in::integer k, in::scalar<sum_t<T>> alpha, const T* a,              \
                         in::integer lda, const T* b, in::integer ldb, in::scalar<sum_t<T>> beta,           \
                         sum_t<T>* c, in::integer ldc) {                                                    \
        self.call_inline<usual_gemm<T>, gemm<T>>(PENTAD_LAYOUT_ARGUMENT(in) transa, transb, m, n, k, alpha, \
                                                 a, lda, b, ldb, beta, c, ldc);                             \
    }

PENTAD_ALL_NAMES(PENTAD_GEMM, sgemm, float)
PENTAD_ALL_NAMES(PENTAD_GEMM, dgemm, double)
PENTAD_ALL_NAMES(PENTAD_GEMM, cgemm, cfloat)
PENTAD_ALL_NAMES(PENTAD_GEMM, zgemm, cdouble)
// The 3m method saves a quarter of the multiplications, but is less accurate. These are plain gemm.
PENTAD_ALL_NAMES(PENTAD_GEMM, cgemm3m, cfloat)
PENTAD_ALL_NAMES(PENTAD_GEMM, zgemm3m, cdouble)
PENTAD_ALL_NAMES(PENTAD_GEMM, sbgemm, bfloat16)
PENTAD_ALL_NAMES(PENTAD_GEMM, shgemm, float16)
PENTAD_MKL_NAMES(PENTAD_GEMM, gemm_bf16bf16f32, bfloat16)

}  // namespace pentad::blas
