/* A program for the overlay of release 1.0. It calls each family of routines, and dgemm by each of its
   names. No other BLAS is linked, so every call reaches Pentad. */
#include <stdint.h>
#include <string.h>

#include "check.h"

enum { row_major = 101, col_major, no_trans = 111, trans, upper = 121, lower, non_unit = 131, left = 141 };
enum { fixed_offset = 173 };

typedef const char* flag;
typedef const double* input;

typedef void fortran_32(flag, flag, const int*, const int*, const int*, input, input, const int*, input,
                        const int*, input, double*, const int*);
typedef void fortran_64(flag, flag, const int64_t*, const int64_t*, const int64_t*, input, input,
                        const int64_t*, input, const int64_t*, input, double*, const int64_t*);
typedef void cblas_32(int, int, int, int, int, int, double, input, int, input, int, double, double*, int);
typedef void cblas_64(int, int, int, int64_t, int64_t, int64_t, double, input, int64_t, input, int64_t,
                      double, double*, int64_t);
fortran_32 dgemm_, scipy_dgemm_;
fortran_64 dgemm_64_, scipy_dgemm_64_, dgemm_64;
cblas_32 cblas_dgemm, scipy_cblas_dgemm, cblas_dgemmt, cblas_dgemmtr;
cblas_64 cblas_dgemm64_, scipy_cblas_dgemm64_, cblas_dgemm_64;

void cblas_dsymm(int, int, int, int, int, double, input, int, input, int, double, double*, int);
void cblas_dsyr2k(int, int, int, int, int, double, input, int, input, int, double, double*, int);
void cblas_dsyrk(int, int, int, int, int, double, input, int, double, double*, int);
void cblas_dtrmm(int, int, int, int, int, int, int, double, input, int, double*, int);
void dtrsm_(flag, flag, flag, flag, const int*, const int*, input, input, const int*, double*, const int*);
void cblas_zgemm3m(int, int, int, int, int, int, input, input, int, input, int, input, double*, int);
void cblas_zhemm(int, int, int, int, int, input, input, int, input, int, input, double*, int);
void cblas_zherk(int, int, int, int, int, double, input, int, double, double*, int);
void cblas_zher2k(int, int, int, int, int, input, input, int, input, int, double, double*, int);
void cblas_dgemm_batch(int, const int*, const int*, const int*, const int*, const int*, input, const input*,
                       const int*, const input*, const int*, input, double* const*, const int*, int,
                       const int*);
void cblas_dgemm_batch_strided(int, int, int, int, int, int, double, input, int, int, input, int, int, double,
                               double*, int, int, int);
typedef void bfloat16_gemm(int, int, int, int, int, int, float, const uint16_t*, int, const uint16_t*, int,
                           float, float*, int);
bfloat16_gemm cblas_sbgemm, cblas_gemm_bf16bf16f32;
void cblas_gemm_s8u8s32(int, int, int, int, int, int, int, float, const void*, int, int8_t, const void*, int,
                        int8_t, float, int32_t*, int, const int32_t*);

/* By columns; or two complex numbers each. */
static const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8}, alpha[] = {2, 0}, beta[] = {3, 0};
static double c[] = {1, 1, 1, 1};
static const int one = 1, two = 2;

/* Checks C, and fills it with ones for the next call. */
static void gives(const char* what, double c0, double c1, double c2, double c3) {
    check(c[0] == c0 && c[1] == c1 && c[2] == c2 && c[3] == c3, what);
    c[0] = c[1] = c[2] = c[3] = 1;
}

static void call_every_name(void) {
    /* A routine that read only 32 bits of it would take this for zero, and refuse it. */
    const int64_t n = 2, single = 1, wide = INT64_C(1) << 32;
    fortran_32* const narrow_fortran[] = {dgemm_, scipy_dgemm_};
    cblas_32* const narrow_cblas[] = {cblas_dgemm, scipy_cblas_dgemm};
    for (int i = 0; i < 2; ++i) {
        narrow_fortran[i]("N", "N", &two, &two, &two, alpha, a, &two, b, &two, beta, c, &two);
        gives("a 32-bit Fortran name", 49, 71, 65, 95);
        narrow_cblas[i](row_major, no_trans, no_trans, 2, 2, 2, 2, b, 2, a, 2, 3, c, 2);
        gives("a 32-bit CBLAS name", 49, 71, 65, 95);
    }
    fortran_64* const wide_fortran[] = {dgemm_64_, scipy_dgemm_64_, dgemm_64};
    cblas_64* const wide_cblas[] = {cblas_dgemm64_, scipy_cblas_dgemm64_, cblas_dgemm_64};
    for (int i = 0; i < 3; ++i) {
        wide_fortran[i]("N", "N", &n, &single, &n, alpha, a, &n, b, &n, beta, c, &wide);
        gives("a 64-bit Fortran name", 49, 71, 1, 1);
        wide_cblas[i](col_major, no_trans, no_trans, 2, 1, 2, 2, a, 2, b, 2, 3, c, wide);
        gives("a 64-bit CBLAS name", 49, 71, 1, 1);
    }
}

static void call_level3(void) {
    cblas_dgemmt(col_major, lower, no_trans, no_trans, 2, 2, 2, a, 2, b, 2, 3, c, 2);
    gives("gemmt", 49, 71, 1, 95);
    cblas_dgemmtr(col_major, upper, no_trans, no_trans, 2, 2, 2, a, 2, b, 2, 3, c, 2);
    gives("gemmtr", 49, 1, 65, 95);
    cblas_dsymm(col_major, left, lower, 2, 2, 2, a, 2, b, 2, 3, c, 2);
    gives("symm", 37, 71, 49, 95);
    cblas_dsyrk(col_major, lower, no_trans, 2, 2, 2, a, 2, 3, c, 2);
    gives("syrk", 23, 31, 1, 43);
    cblas_dsyr2k(col_major, lower, no_trans, 2, 2, 2, a, 2, b, 2, 3, c, 2);
    gives("syr2k", 107, 139, 1, 179);
    cblas_dtrmm(col_major, left, lower, no_trans, non_unit, 2, 2, 2, a, 2, c, 2);
    gives("trmm", 2, 12, 2, 12);
    dtrsm_("L", "L", "N", "N", &two, &two, alpha, a, &two, c, &two);
    gives("trsm", 2, -0.5, 2, -0.5);
    cblas_zgemm3m(col_major, no_trans, no_trans, 1, 1, 1, alpha, a, 1, b, 1, beta, c, 1);
    gives("gemm3m", -11, 35, 1, 1);
    cblas_zhemm(col_major, left, lower, 1, 1, alpha, a, 1, b, 1, beta, c, 1);
    gives("hemm", 13, 15, 1, 1);
    cblas_zherk(col_major, lower, no_trans, 1, 2, 2, a, 1, 3, c, 1);
    gives("herk", 63, 0, 1, 1);
    cblas_zher2k(col_major, lower, no_trans, 1, 1, alpha, a, 1, b, 1, 3, c, 1);
    gives("her2k", 71, 0, 1, 1);
}

static void call_extensions(void) {
    cblas_dgemm_batch_strided(col_major, no_trans, no_trans, 1, 1, 1, 2, a, 1, 1, b, 1, 2, 3, c, 1, 3, 2);
    gives("a strided batch", 13, 1, 1, 31);
    const int plain = no_trans;
    const input each_a[] = {a, a + 1}, each_b[] = {b, b + 2};
    double* const each_c[] = {c + 2, c};
    cblas_dgemm_batch(col_major, &plain, &plain, &one, &one, &one, alpha, each_a, &one, each_b, &one, beta,
                      each_c, &one, 1, &two);
    gives("a grouped batch", 31, 1, 13, 1);

    const uint16_t four = 0x4080, five = 0x40a0;
    float sums[] = {1, 1};
    cblas_sbgemm(col_major, no_trans, no_trans, 1, 1, 1, 2, &four, 1, &five, 1, 3, sums, 1);
    cblas_gemm_bf16bf16f32(col_major, no_trans, no_trans, 1, 1, 1, 2, &four, 1, &four, 1, 3, sums + 1, 1);
    check(sums[0] == 43 && sums[1] == 35, "bfloat16");

    const int8_t x = -3;
    const uint8_t y = 200;
    const int32_t offset = 7;
    int32_t sum = 1;
    cblas_gemm_s8u8s32(col_major, no_trans, no_trans, fixed_offset, 1, 1, 1, 2, &x, 1, 1, &y, 1, 2, 3, &sum,
                       1, &offset);
    check(sum == 2 * (-3 + 1) * (200 + 2) + 3 + 7, "8-bit integers");
}

static char complaint[32];

void xerbla_(const char* routine, const int* position, size_t length) {
    snprintf(complaint, sizeof complaint, "%.*s%d", (int)length, routine, *position);
}

void cblas_xerbla(int position, const char* routine, const char* format, ...) {
    snprintf(complaint, sizeof complaint, "%s%s %d", routine, format, position);
}

static void make_errors(void) {
    dgemm_("N", "N", &two, &two, &two, alpha, a, &one, b, &two, beta, c, &two);
    check(strcmp(complaint, "DGEMM 8") == 0, "xerbla_");
    cblas_dgemm(col_major, no_trans, no_trans, 2, -1, 2, 2, a, 2, b, 2, 3, c, 2);
    check(strcmp(complaint, "cblas_dgemm 5") == 0, "cblas_xerbla");
    gives("an error leaves C alone", 1, 1, 1, 1);
}

int main(void) {
    call_every_name();
    call_level3();
    call_extensions();
    make_errors();
    return end_checks();
}
