// The symbols of the rest of level 3.
#include "frame/blas/level3.hpp"

namespace pentad::blas {

#define PENTAD_FORTRAN_GEMMT(symbol, self, Int, T)                                                        \
    PENTAD_SYMBOL symbol(const char* uplo, const char* transa, const char* transb, const Int* n,          \
                         const Int* k, const T* alpha, const T* a, const Int* lda, const T* b,            \
                         const Int* ldb, const T* beta, T* c, const Int* ldc) {                           \
        gemmt<T>(self, PENTAD_COL_MAJOR, uplo_flag(uplo), trans_flag(transa), trans_flag(transb), *n, *k, \
                 *alpha, a, *lda, b, *ldb, *beta, c, *ldc);                                               \
    }
#define PENTAD_CBLAS_GEMMT(symbol, self, Int, T)                                                            \
    PENTAD_SYMBOL symbol(int layout, int uplo, int transa, int transb, Int n, Int k, cblas_scalar<T> alpha, \
                         const T* a, Int lda, const T* b, Int ldb, cblas_scalar<T> beta, T* c, Int ldc) {   \
        gemmt<T>(self, layout, uplo, transa, transb, n, k, value_of(alpha), a, lda, b, ldb, value_of(beta), \
                 c, ldc);                                                                                   \
    }

#define PENTAD_FORTRAN_SYMM(symbol, self, Int, op, T)                                                      \
    PENTAD_SYMBOL symbol(const char* place, const char* uplo, const Int* m, const Int* n, const T* alpha,  \
                         const T* a, const Int* lda, const T* b, const Int* ldb, const T* beta, T* c,      \
                         const Int* ldc) {                                                                 \
        symmetric_product<T>(self, operation::op, PENTAD_COL_MAJOR, side_flag(place), uplo_flag(uplo), *m, \
                             *n, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);                                \
    }
#define PENTAD_CBLAS_SYMM(symbol, self, Int, op, T)                                                        \
    PENTAD_SYMBOL symbol(int layout, int place, int uplo, Int m, Int n, cblas_scalar<T> alpha, const T* a, \
                         Int lda, const T* b, Int ldb, cblas_scalar<T> beta, T* c, Int ldc) {              \
        symmetric_product<T>(self, operation::op, layout, place, uplo, m, n, value_of(alpha), a, lda, b,   \
                             ldb, value_of(beta), c, ldc);                                                 \
    }

#define PENTAD_FORTRAN_SYRK(symbol, self, Int, op, T, Scalar)                                             \
    PENTAD_SYMBOL symbol(const char* uplo, const char* trans, const Int* n, const Int* k,                 \
                         const Scalar* alpha, const T* a, const Int* lda, const Scalar* beta, T* c,       \
                         const Int* ldc) {                                                                \
        rank_update<T>(self, operation::op, PENTAD_COL_MAJOR, uplo_flag(uplo), trans_flag(trans), *n, *k, \
                       *alpha, a, *lda, a, *lda, *beta, c, *ldc);                                         \
    }
#define PENTAD_CBLAS_SYRK(symbol, self, Int, op, T, Scalar)                                             \
    PENTAD_SYMBOL symbol(int layout, int uplo, int trans, Int n, Int k, cblas_scalar<Scalar> alpha,     \
                         const T* a, Int lda, cblas_scalar<Scalar> beta, T* c, Int ldc) {               \
        rank_update<T>(self, operation::op, layout, uplo, trans, n, k, value_of(alpha), a, lda, a, lda, \
                       value_of(beta), c, ldc);                                                         \
    }

#define PENTAD_FORTRAN_SYR2K(symbol, self, Int, op, T, Beta)                                              \
    PENTAD_SYMBOL symbol(const char* uplo, const char* trans, const Int* n, const Int* k, const T* alpha, \
                         const T* a, const Int* lda, const T* b, const Int* ldb, const Beta* beta, T* c,  \
                         const Int* ldc) {                                                                \
        rank_update<T>(self, operation::op, PENTAD_COL_MAJOR, uplo_flag(uplo), trans_flag(trans), *n, *k, \
                       *alpha, a, *lda, b, *ldb, *beta, c, *ldc);                                         \
    }
#define PENTAD_CBLAS_SYR2K(symbol, self, Int, op, T, Beta)                                                 \
    PENTAD_SYMBOL symbol(int layout, int uplo, int trans, Int n, Int k, cblas_scalar<T> alpha, const T* a, \
                         Int lda, const T* b, Int ldb, cblas_scalar<Beta> beta, T* c, Int ldc) {           \
        rank_update<T>(self, operation::op, layout, uplo, trans, n, k, value_of(alpha), a, lda, b, ldb,    \
                       value_of(beta), c, ldc);                                                            \
    }

#define PENTAD_FORTRAN_TRMM(symbol, self, Int, op, T)                                                  \
    PENTAD_SYMBOL symbol(const char* place, const char* uplo, const char* trans, const char* diag,     \
                         const Int* m, const Int* n, const T* alpha, const T* a, const Int* lda, T* b, \
                         const Int* ldb) {                                                             \
        triangular<T>(self, operation::op, PENTAD_COL_MAJOR, side_flag(place), uplo_flag(uplo),        \
                      trans_flag(trans), diag_flag(diag), *m, *n, *alpha, a, *lda, b, *ldb);           \
    }
#define PENTAD_CBLAS_TRMM(symbol, self, Int, op, T)                                                         \
    PENTAD_SYMBOL symbol(int layout, int place, int uplo, int trans, int diag, Int m, Int n,                \
                         cblas_scalar<T> alpha, const T* a, Int lda, T* b, Int ldb) {                       \
        triangular<T>(self, operation::op, layout, place, uplo, trans, diag, m, n, value_of(alpha), a, lda, \
                      b, ldb);                                                                              \
    }

#define PENTAD_ROUTINES_OF_EVERY_TYPE(prefix, T)      \
    PENTAD_ROUTINE(GEMMT, prefix##gemmt, T)           \
    PENTAD_ROUTINE(GEMMT, prefix##gemmtr, T)          \
    PENTAD_ROUTINE(SYMM, prefix##symm, symm, T)       \
    PENTAD_ROUTINE(SYRK, prefix##syrk, syrk, T, T)    \
    PENTAD_ROUTINE(SYR2K, prefix##syr2k, syr2k, T, T) \
    PENTAD_ROUTINE(TRMM, prefix##trmm, trmm, T)       \
    PENTAD_ROUTINE(TRMM, prefix##trsm, trsm, T)

#define PENTAD_HERMITIAN_ROUTINES(prefix, T)               \
    PENTAD_ROUTINE(SYMM, prefix##hemm, hemm, T)            \
    PENTAD_ROUTINE(SYRK, prefix##herk, herk, T, real_t<T>) \
    PENTAD_ROUTINE(SYR2K, prefix##her2k, her2k, T, real_t<T>)

PENTAD_ROUTINES_OF_EVERY_TYPE(s, float)
PENTAD_ROUTINES_OF_EVERY_TYPE(d, double)
PENTAD_ROUTINES_OF_EVERY_TYPE(c, cfloat)
PENTAD_ROUTINES_OF_EVERY_TYPE(z, cdouble)
PENTAD_HERMITIAN_ROUTINES(c, cfloat)
PENTAD_HERMITIAN_ROUTINES(z, cdouble)

}  // namespace pentad::blas
