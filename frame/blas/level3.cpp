// The symbols of the rest of level 3.
#include "frame/blas/level3.hpp"

#include "frame/blas/symbol.hpp"

namespace pentad::blas {

#define PENTAD_GEMMT(symbol, in, self, T)                                                                 \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::uplo uplo, in::trans transa, in::trans transb,   \
                         in::integer n, in::integer k, in::scalar<T> alpha, const T* a, in::integer lda,  \
                         const T* b, in::integer ldb, in::scalar<T> beta, T* c, in::integer ldc) {        \
        self.call<gemmt<T>>(PENTAD_LAYOUT_ARGUMENT(in) uplo, transa, transb, n, k, alpha, a, lda, b, ldb, \
                            beta, c, ldc);                                                                \
    }

#define PENTAD_SYMM(symbol, in, self, op, T)                                                                \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::side place, in::uplo uplo, in::integer m,          \
                         in::integer n, in::scalar<T> alpha, const T* a, in::integer lda, const T* b,       \
                         in::integer ldb, in::scalar<T> beta, T* c, in::integer ldc) {                      \
        self.call<symmetric_product<operation::op, T>>(PENTAD_LAYOUT_ARGUMENT(in) place, uplo, m, n, alpha, \
                                                       a, lda, b, ldb, beta, c, ldc);                       \
    }

#define PENTAD_SYRK(symbol, in, self, op, T, Scalar)                                                       \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::uplo uplo, in::trans trans, in::integer n,        \
                         in::integer k, in::scalar<Scalar> alpha, const T* a, in::integer lda,             \
                         in::scalar<Scalar> beta, T* c, in::integer ldc) {                                 \
        self.call<rank_k_update<operation::op, T>>(PENTAD_LAYOUT_ARGUMENT(in) uplo, trans, n, k, alpha, a, \
                                                   lda, beta, c, ldc);                                     \
    }

#define PENTAD_SYR2K(symbol, in, self, op, T, Beta)                                                      \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::uplo uplo, in::trans trans, in::integer n,      \
                         in::integer k, in::scalar<T> alpha, const T* a, in::integer lda, const T* b,    \
                         in::integer ldb, in::scalar<Beta> beta, T* c, in::integer ldc) {                \
        self.call<rank_update<operation::op, T>>(PENTAD_LAYOUT_ARGUMENT(in) uplo, trans, n, k, alpha, a, \
                                                 lda, b, ldb, beta, c, ldc);                             \
    }

#define PENTAD_TRMM(symbol, in, self, op, T)                                                               \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::side place, in::uplo uplo, in::trans trans,       \
                         in::diag diag, in::integer m, in::integer n, in::scalar<T> alpha, const T* a,     \
                         in::integer lda, T* b, in::integer ldb) {                                         \
        self.call<triangular<operation::op, T>>(PENTAD_LAYOUT_ARGUMENT(in) place, uplo, trans, diag, m, n, \
                                                alpha, a, lda, b, ldb);                                    \
    }

#define PENTAD_ROUTINES_OF_EVERY_TYPE(prefix, T)               \
    PENTAD_ALL_NAMES(PENTAD_GEMMT, prefix##gemmt, T)           \
    PENTAD_ALL_NAMES(PENTAD_GEMMT, prefix##gemmtr, T)          \
    PENTAD_ALL_NAMES(PENTAD_SYMM, prefix##symm, symm, T)       \
    PENTAD_ALL_NAMES(PENTAD_SYRK, prefix##syrk, syrk, T, T)    \
    PENTAD_ALL_NAMES(PENTAD_SYR2K, prefix##syr2k, syr2k, T, T) \
    PENTAD_ALL_NAMES(PENTAD_TRMM, prefix##trmm, trmm, T)       \
    PENTAD_ALL_NAMES(PENTAD_TRMM, prefix##trsm, trsm, T)

#define PENTAD_HERMITIAN_ROUTINES(prefix, T)                        \
    PENTAD_ALL_NAMES(PENTAD_SYMM, prefix##hemm, hemm, T)            \
    PENTAD_ALL_NAMES(PENTAD_SYRK, prefix##herk, herk, T, real_t<T>) \
    PENTAD_ALL_NAMES(PENTAD_SYR2K, prefix##her2k, her2k, T, real_t<T>)

PENTAD_ROUTINES_OF_EVERY_TYPE(s, float)
PENTAD_ROUTINES_OF_EVERY_TYPE(d, double)
PENTAD_ROUTINES_OF_EVERY_TYPE(c, cfloat)
PENTAD_ROUTINES_OF_EVERY_TYPE(z, cdouble)
PENTAD_HERMITIAN_ROUTINES(c, cfloat)
PENTAD_HERMITIAN_ROUTINES(z, cdouble)

}  // namespace pentad::blas
