/* The C interface: gemm in the shape of CBLAS, with 64-bit sizes and a status in place of xerbla. */
#ifndef PENTAD_PENTAD_H
#define PENTAD_PENTAD_H

#include <pentad/version.h>
#include <stdint.h>

#define PENTAD_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* These have the values of CBLAS's enumerators, which may be passed in their place. */
enum { PENTAD_ROW_MAJOR = 101, PENTAD_COL_MAJOR = 102 };
enum { PENTAD_NO_TRANS = 111, PENTAD_TRANS = 112, PENTAD_CONJ_TRANS = 113 };

/* Names the first invalid argument. Later versions may add values. After an error C is untouched. */
typedef enum pentad_status {
    PENTAD_OK = 0,
    PENTAD_INVALID_LAYOUT = 1,
    PENTAD_INVALID_TRANSA = 2,
    PENTAD_INVALID_TRANSB = 3,
    PENTAD_INVALID_M = 4,
    PENTAD_INVALID_N = 5,
    PENTAD_INVALID_K = 6,
    PENTAD_INVALID_ALPHA = 7,
    PENTAD_INVALID_A = 8,
    PENTAD_INVALID_LDA = 9,
    PENTAD_INVALID_B = 10,
    PENTAD_INVALID_LDB = 11,
    PENTAD_INVALID_BETA = 12,
    PENTAD_INVALID_C = 13,
    PENTAD_INVALID_LDC = 14
} pentad_status;

/* C = alpha op(A) op(B) + beta C. A complex number is its real part followed by its imaginary part. */
PENTAD_API pentad_status pentad_sgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      float alpha, const float* a, int64_t lda, const float* b, int64_t ldb,
                                      float beta, float* c, int64_t ldc);
PENTAD_API pentad_status pentad_dgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      double alpha, const double* a, int64_t lda, const double* b,
                                      int64_t ldb, double beta, double* c, int64_t ldc);
PENTAD_API pentad_status pentad_cgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      const void* alpha, const void* a, int64_t lda, const void* b,
                                      int64_t ldb, const void* beta, void* c, int64_t ldc);
PENTAD_API pentad_status pentad_zgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      const void* alpha, const void* a, int64_t lda, const void* b,
                                      int64_t ldb, const void* beta, void* c, int64_t ldc);

/* Names the argument and the rule that it broke. Never null. */
PENTAD_API const char* pentad_status_message(pentad_status status);

/* The most threads that a call uses, for the whole process. Zero or less restores the default. */
PENTAD_API int pentad_get_num_threads(void);
PENTAD_API void pentad_set_num_threads(int threads);

/* The library's version, as "major.minor.patch". */
PENTAD_API const char* pentad_version(void);

#ifdef __cplusplus
}
#endif

#endif
